package fix

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
)

// respell renames the misspelt fields of a file's classes, and returns the file
// as it then is. It comes first, since the other corrections go by what the fields say.
func respell(in *kubefile.Input, classes []*lint.Class) (*kubefile.Input, []Change) {
	file := in.Files[0]
	var edits []edit
	var changes []Change
	for _, together := range byDocument(classes) {
		source := together[0].Source
		var doc *document
		var unusable error
		for _, c := range together {
			misspelt := c.Misspelt()
			if len(misspelt) > 0 && doc == nil && unusable == nil {
				doc, unusable = parseDocument(file.Text[source.Start:source.End])
			}
			for _, m := range misspelt {
				change := Change{Rule: lint.UnknownField, Class: c.Name, File: c.File, Line: c.Line, Message: fmt.Sprintf("renamed %s to %s", m.Path, m.Meant)}
				at, err := 0, unusable
				if err == nil {
					at, err = doc.keyAt(c, m)
				}
				if err != nil {
					change.NotMade = err.Error()
				} else {
					edits = append(edits, edit{source.Start + at, source.Start + at + len(m.Written), m.Meant})
				}
				changes = append(changes, change)
			}
		}
	}
	after, changes := editFile(in, edits, changes)
	if after == in {
		return in, changes
	}
	// A field that is now known may hold misspelt ones of its own.
	after, more := respell(after, lint.NewReview(after, lint.Options{}).Classes)
	return after, lo.Uniq(slices.Concat(changes, more))
}

// keyAt returns the offset of a misspelt key, past any quote.
func (doc *document) keyAt(c *lint.Class, m lint.Misspelling) (int, error) {
	node, err := doc.nodeOf(c)
	if err != nil {
		return 0, err
	}
	key := keyOf(node, "", m.Path)
	if key == nil {
		return 0, errShared
	}
	at := doc.offset(key)
	if key.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		at++
	}
	if at > len(doc.text) || !bytes.HasPrefix(doc.text[at:], []byte(m.Written)) {
		return 0, errLayout
	}
	return at, nil
}

// keyOf finds the key of a field below a node whose own path is given. It is
// nil for one that an anchor shares.
func keyOf(n *yaml.Node, path, wanted string) *yaml.Node {
	if n.Anchor != "" || !strings.HasPrefix(wanted, path) {
		return nil
	}
	for i, child := range n.Content {
		below := fmt.Sprintf("%s[%d]", path, i)
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		} else if n.Kind == yaml.MappingNode {
			if below = strings.TrimPrefix(path+"."+n.Content[i-1].Value, "."); below == wanted {
				return n.Content[i-1]
			}
		}
		if key := keyOf(child, below, wanted); key != nil {
			return key
		}
	}
	return nil
}
