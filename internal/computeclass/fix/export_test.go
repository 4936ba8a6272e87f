package fix

import (
	"example.com/obtain/internal/computeclass/lint"
	"example.com/obtain/internal/kube/kubefile"
)

// Respelt returns the input with only its misspelt fields mended.
func Respelt(in *kubefile.Input) *kubefile.Input {
	spelt, _ := eachFile(in, lint.Options{}, respell)
	return spelt
}
