package model

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ackdrift/ackdrift/internal/document"
)

// ErrRequired is the error of Check for a member that is missing.
var ErrRequired = errors.New("is required")

// Check says where a value first departs from what its shape states: required members, enums, ranges, lengths and patterns.
// The error never has the value, which may be a secret.
func (s *Shape) Check(value any) error {
	if s.Document {
		return nil
	}
	switch value := value.(type) {
	case document.Object:
		return s.checkObject(value)
	case []any:
		for i, item := range value {
			if err := s.Element().Check(item); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return s.checkLength(len(value))
	case string:
		return s.checkText(value)
	case float64:
		return checkRange("it", value, s.Min, s.Max)
	default:
		return nil
	}
}

func (s *Shape) checkObject(object document.Object) error {
	for _, name := range s.Required {
		if object[name] == nil {
			return fmt.Errorf("%s %w", name, ErrRequired)
		}
	}
	if s.Union && len(object) != 1 {
		return fmt.Errorf("exactly one of %s must be set", strings.Join(s.Fields(), ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if s.Key != nil {
			if err := s.Key.Shape.Check(key); err != nil {
				return fmt.Errorf("the key %.200q: %w", key, err)
			}
		}
		if field := s.Field(key); field != nil {
			if err := field.Check(object[key]); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return s.checkLength(len(object))
}

func (s *Shape) checkText(text string) error {
	switch pattern := s.compiled(); {
	case s.Type == Blob:
		return s.checkLength(base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(text, "="))))
	case len(s.Enum) > 0 && !slices.Contains(s.Enum, text):
		return fmt.Errorf("it must be one of %.300s", strings.Join(s.Enum, ", "))
	// Smithy's patterns are not anchored, though most services act as if they were.
	case pattern != nil && !pattern.anywhere.MatchString(text):
		return fmt.Errorf("it must match %s", s.Pattern)
	default:
		return s.checkLength(utf8.RuneCountInString(text))
	}
}

func (s *Shape) checkLength(length int) error {
	return checkRange("its length", float64(length), s.Min, s.Max)
}

func checkRange(what string, number float64, least, most *float64) error {
	switch {
	case least != nil && number < *least:
		return fmt.Errorf("%s must be at least %s", what, document.Text(*least))
	case most != nil && number > *most:
		return fmt.Errorf("%s must be at most %s", what, document.Text(*most))
	default:
		return nil
	}
}

// Fits is for choosing a text, and so is stricter than Check: the whole of it must match the pattern.
func (s *Shape) Fits(text string) bool {
	pattern := s.compiled()
	return s.checkText(text) == nil && (pattern == nil || pattern.whole.MatchString(text))
}

type pattern struct {
	anywhere, whole *regexp.Regexp
	parsed          *syntax.Regexp
}

var (
	// patterns has a *pattern for each text that has been compiled.
	patterns   sync.Map
	javaEscape = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)
	// largeBound matches the end of a repetition such as {1,2048}, which is too large for Go.
	largeBound = regexp.MustCompile(`,\d{4,}\}`)
)

// compiled returns nil if the shape has no pattern that Go can read.
func (s *Shape) compiled() *pattern {
	if s.Pattern == "" {
		return nil
	}
	known, found := patterns.Load(s.Pattern)
	if !found {
		known, _ = patterns.LoadOrStore(s.Pattern, compile(largeBound.ReplaceAllString(javaEscape.ReplaceAllString(s.Pattern, `\x{$1}`), ",}")))
	}
	return known.(*pattern)
}

func compile(text string) *pattern {
	parsed, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil
	}
	whole, err := regexp.Compile(`^(?:` + text + `)$`)
	if err != nil {
		return nil
	}
	return &pattern{anywhere: regexp.MustCompile(text), whole: whole, parsed: parsed}
}
