package yamldoc

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/obtain/internal/input"
	"example.com/obtain/internal/times"
)

func readsItself(to reflect.Value) bool {
	switch to.Addr().Interface().(type) {
	case *time.Duration, *any, json.Unmarshaler, encoding.TextUnmarshaler:
		return true
	}
	return false
}

// assignWhole sets a value whose type has its own way to be read.
func assignWhole(to reflect.Value, value any) (err error) {
	text, isScalar := scalarText(value)
	switch target := to.Addr().Interface().(type) {
	case *time.Duration:
		if *target = 0; text != "0" {
			*target, err = times.ParseDuration(text)
		}
		return err
	case *time.Time:
		*target, err = times.Parse(text)
		return err
	case *resource.Quantity:
		*target, err = Quantity(text)
		return err
	case json.Unmarshaler:
	case encoding.TextUnmarshaler:
		if isScalar {
			value = text
		}
	}
	raw, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(raw, to.Addr().Interface())
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", describe(value), err)
	}
	return nil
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

// assignScalar goes by the text of a value, so that quotes make no difference.
// It returns what it wanted when the value does not fit.
func assignScalar(to reflect.Value, value any) (want string) {
	text, isScalar := scalarText(value)
	switch {
	case to.Kind() == reflect.String:
		if !isScalar {
			return "text"
		}
		to.SetString(text)
	case to.Kind() == reflect.Bool:
		truth, ok := truths[strings.ToLower(text)]
		if !ok {
			return "true or false"
		}
		to.SetBool(truth)
	case to.CanInt():
		n, ok := wholeNumber(text)
		if !ok || to.OverflowInt(n) {
			return "a whole number"
		}
		to.SetInt(n)
	case to.CanUint():
		n, ok := wholeNumber(text)
		if !ok || n < 0 || to.OverflowUint(uint64(n)) {
			return "a whole number, not negative"
		}
		to.SetUint(uint64(n))
	default:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return "a number"
		}
		to.SetFloat(number)
	}
	return ""
}

// wholeNumber also reads 8.0 and 1e3, as spreadsheets and JSON writers have them.
func wholeNumber(text string) (int64, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return int64(number), err == nil && number == math.Trunc(number) && math.Abs(number) <= 1<<53
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func scalarText(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(v), true
	case literal:
		return v.text, true
	}
	return "", false
}

func describe(value any) string {
	if text, ok := scalarText(value); ok {
		return strconv.Quote(input.Clip(text))
	}
	if _, ok := value.([]any); ok {
		return "a list"
	}
	return "an object"
}
