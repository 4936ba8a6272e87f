package yamldoc

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	noBreakSpaces = "\u00a0\u202f\u2007"
	noBreakAdvice = "has a no-break space; use a plain one"
	openQuote     = "found unexpected end of stream"
	misaligned    = "its indentation does not line up with the lines above, or text follows a closing quote"
)

// meanings put the parser's commonest messages in the words of whoever typed the line.
var meanings = map[string]string{
	"mapping values are not allowed in this context":         "it is indented too far, or its value has a colon and needs quotes, or the line above lacks its colon",
	"block sequence entries are not allowed in this context": "a list's dash must start a line of its own",
	"did not find expected key":                              misaligned,
	"did not find expected '-' indicator":                    misaligned,
	"did not find expected <document start>":                 misaligned,
	"could not find expected ':'":                            "a colon and a space must follow the key",
	"did not find expected ',' or ']'":                       "a list in [ ] lacks a comma or its closing bracket",
	"did not find expected ',' or '}'":                       "an object in { } lacks a comma or its closing brace",
	"did not find expected node content":                     "a value is missing, or a bracket is not closed",
	"found character that cannot start any token":            "a value that starts with @, % or ` needs quotes",
	"did not find expected alphabetic or numeric character":  "a value that starts with * or & needs quotes",
	"found unknown escape character":                         "a backslash in double quotes starts an escape; use single quotes",
	openQuote:                                                "a quote is opened and not closed",
}

// slips are what pasting and editing do to YAML, and the parser's messages do not name.
var slips = []struct {
	sign   *regexp.Regexp
	advice string
	// lingers is set for one that parses, and so fails only on a later line.
	lingers bool
}{
	{regexp.MustCompile("^(```|~~~)"), "is a Markdown fence; remove it", true},
	{regexp.MustCompile(`^\$ `), "is a shell's prompt; remove it", true},
	{regexp.MustCompile(`^[ -]*\t`), "is indented with a tab; use spaces", false},
	{regexp.MustCompile(`^[^#"']*[` + noBreakSpaces + `]`), noBreakAdvice, true},
}

// syntaxError says where a text that does not parse went wrong, and why.
func (r *Reader) syntaxError(text []byte) *Error {
	lines := slices.Collect(bytes.Lines(text))
	line, problem := firstFailure(lines)
	// An open quote swallows lines up to the next one, and only there fails.
	if parse(lines[:line-1]).problem == openQuote {
		line, problem = firstFailure(lines[:line-1])
	}
	for i, written := range lines[:line] {
		for _, slip := range slips {
			if (slip.lingers || i+1 == line) && slip.sign.Match(written) {
				return &Error{Line: r.linesBefore + i + 1, Message: "this line " + slip.advice, Syntax: true}
			}
		}
	}
	message := cmp.Or(meanings[problem], problem)
	if bytes.Contains(text, []byte("{{")) {
		message += "; if this is a template, render it first, as with helm template"
	}
	return &Error{Line: r.linesBefore + line, Message: message, Syntax: true}
}

// mostReparsed bounds the bytes that the search for one line parses.
const mostReparsed = 4 << 20

// firstFailure finds the first line by which the text fails as the whole does. The parser's own line
// is often that of the block around the fault, so the search goes back from where the parser stopped.
func firstFailure(lines [][]byte) (line int, problem string) {
	whole, spent := parse(lines), 0
	if whole.problem == openQuote {
		return min(max(whole.line, 1), len(lines)), openQuote // The parser also counts a lone CR as a line's end.
	}
	failsBy := func(line int) bool {
		if spent > mostReparsed {
			return false
		}
		part := parse(lines[:line])
		spent += part.bytesRead
		return part.line == whole.line && part.problem == whole.problem
	}
	line, step := max(whole.linesRead, 1), 1
	for ; step < line && failsBy(line-step); step *= 2 {
		line -= step
	}
	before := max(line-step, 0)
	return before + 1 + sort.Search(line-before-1, func(i int) bool { return failsBy(before + i + 1) }), whole.problem
}

var parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// An attempt is how far the parser got. It has no problem if the lines parse.
type attempt struct {
	line                 int
	problem              string
	linesRead, bytesRead int
}

func parse(lines [][]byte) (a attempt) {
	// The parser names no block that starts on the first line. With a reader for each line, it takes no more than it needs.
	readers := []io.Reader{strings.NewReader("\n")}
	for _, line := range lines {
		readers = append(readers, bytes.NewReader(line))
	}
	var read bytes.Buffer
	for decoder := yaml.NewDecoder(io.TeeReader(io.MultiReader(readers...), &read)); a.problem == ""; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			parts := parserMessage.FindStringSubmatch(err.Error())
			line, _ := strconv.Atoi(parts[1])
			a.line, a.problem = line-1, parts[2]
		}
	}
	a.linesRead, a.bytesRead = bytes.Count(bytes.TrimSuffix(read.Bytes(), []byte("\n")), []byte("\n")), read.Len()
	return a
}
