package yamldoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	kubejson "sigs.k8s.io/json"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

func readsItself(to reflect.Value) bool {
	switch to.Addr().Interface().(type) {
	case *time.Duration, *any, json.Unmarshaler:
		return true
	}
	return false
}

// readInto sets a value whose type has its own way to be read.
func readInto(pointer any, n *yaml.Node) (err error) {
	text := strings.TrimSpace(n.Value)
	switch to := pointer.(type) {
	case *time.Duration:
		if text != "0" {
			*to, err = times.ParseDuration(text)
		}
	case *time.Time:
		*to, err = times.Parse(text)
	case *resource.Quantity:
		*to, err = Quantity(text)
	default:
		if err := viaJSON(pointer, n); err != nil {
			return fmt.Errorf("cannot read %s: %w", describe(n), err)
		}
	}
	return err
}

// viaJSON passes on JSON with sorted keys and no spaces, so that a stored
// request does not depend on the layout of its file.
func viaJSON(pointer any, n *yaml.Node) error {
	raw, unfit := Document{root: n}.JSON()
	if unfit != nil {
		return errors.New(unfit.Message)
	}
	var value any
	if err := kubejson.UnmarshalCaseSensitivePreserveInts(raw, &value); err != nil {
		return err
	}
	raw, _ = json.Marshal(value) // It came from JSON.
	return json.Unmarshal(raw, pointer)
}

// quantity has a short exponent: Kubernetes takes minutes to round 1e-999999999.
var quantity = regexp.MustCompile(`^[+-]?[\d.]{1,24}([eE][+-]?\d{1,2}|[a-zA-Z]{0,2})$`)

// Quantity reads a Kubernetes quantity, such as 500m or 64Gi.
func Quantity(text string) (resource.Quantity, error) {
	if quantity.MatchString(text) {
		if q, err := resource.ParseQuantity(text); err == nil {
			return q, nil
		}
	}
	return resource.Quantity{}, fmt.Errorf("cannot read %q as a quantity; write it as Kubernetes does, such as 8, 500m or 64Gi", input.Clip(text))
}

// scalar goes by the text of a value, so that quotes make no difference.
// Mapstructure's own conversions would read 010 as 8, and 1.5 as 1.
func scalar(n *yaml.Node, to reflect.Value) (any, error) {
	text := strings.TrimSpace(n.Value)
	switch {
	case to.Kind() == reflect.String:
		if n.Kind != yaml.ScalarNode {
			return nil, unwanted("text", n)
		}
		return text, nil
	case to.Kind() == reflect.Bool:
		truth, ok := truths[strings.ToLower(text)]
		if !ok {
			return nil, unwanted("true or false", n)
		}
		return truth, nil
	case to.CanInt():
		number, ok := wholeNumber(text)
		if !ok || to.OverflowInt(number) {
			return nil, unwanted("a whole number", n)
		}
		return number, nil
	case to.CanUint():
		number, ok := wholeNumber(text)
		if !ok || number < 0 || to.OverflowUint(uint64(number)) {
			return nil, unwanted("a whole number, not negative", n)
		}
		return number, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, unwanted("a number", n)
	}
	return number, nil
}

// wholeNumber also reads 8.0 and 1e3, as spreadsheets and JSON writers have them.
func wholeNumber(text string) (int64, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return int64(number), err == nil && number == math.Trunc(number) && math.Abs(number) <= 1<<53
}

func unwanted(want string, got *yaml.Node) error {
	return fmt.Errorf("want %s, got %s", want, describe(got))
}

func describe(n *yaml.Node) string {
	switch n.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "an object"
	}
	return strconv.Quote(input.Clip(strings.TrimSpace(n.Value)))
}
