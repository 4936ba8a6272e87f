package lint

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// SARIF returns the result as a SARIF 2.1.0 log, ready to be written as JSON.
// Silenced findings are in it as suppressed results.
func (r Result) SARIF() map[string]any {
	type node = map[string]any
	rules := lo.Map(defined, func(rule Rule, _ int) node { return node{"id": rule, "shortDescription": node{"text": rule.Summary()}} })
	levels := map[Severity]string{Error: "error", Warning: "warning", Info: "note"}
	// SARIF reads braces in a message as placeholders, and brackets as links.
	escape := strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)
	results := []node{}
	for _, f := range slices.Concat(r.Findings, r.Silenced) {
		result := node{
			"ruleId": f.Rule, "level": levels[f.Severity], "message": node{"text": escape.Replace(f.Sentence())},
			"locations": []node{{"physicalLocation": node{
				"artifactLocation": node{"uri": uriOf(f.File)}, "region": node{"startLine": max(f.Line, 1)},
			}}},
		}
		if f.SilencedFor != "" {
			result["suppressions"] = []node{{"kind": "inSource", "justification": f.SilencedFor}}
		}
		results = append(results, result)
	}
	return node{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []node{{"tool": node{"driver": node{"name": "obtain", "rules": rules}}, "results": results}},
	}
}

func uriOf(file string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	return uri.String()
}
