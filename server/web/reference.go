package web

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"example.com/obtain/internal/apispec"
)

func showReference(v *visit) error { return v.show(referencePage(apispec.Read())) }

func example(value any) string {
	data, _ := json.MarshalIndent(value, "", "  ") // The spec's tests check its examples as JSON.
	return string(data)
}

var markdownRenderer = sync.OnceValue(func() goldmark.Markdown { return goldmark.New(goldmark.WithExtensions(extension.Table)) })

// markdown is the only source of unescaped HTML on any page. It is for the
// compiled-in spec alone.
func markdown(text string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		return markdownRenderer().Convert([]byte(text), w)
	})
}
