package learn

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// maxRepeats bounds the search for a text that is long enough for its pattern.
const maxRepeats = 256

// madeUpText returns a value that fits a member, to use in the place of a secret. Each number gives another.
func (s specMember) madeUpText(secret string, number int) string {
	digits := strconv.Itoa(number)
	// It has each class of character that a password policy may ask for.
	word := "Made-up-" + digits
	if s.shape.Type == model.Blob || s.schema.Type == model.Blob || strings.HasSuffix(strings.ToLower(s.name), "userdata") {
		return s.madeUpBytes(word)
	}

	s.shape = readable(s.shape)
	byCRD := specMember{shape: readable(s.schema)}
	least := max(s.minLength(), byCRD.minLength())
	var candidates []string
	if isDigits(secret) {
		candidates = append(candidates, digits)
	}
	for _, form := range s.suggestedForms(secret) {
		candidates = append(candidates, strings.NewReplacer("WORD", strings.ToLower(word), "NUMBER", digits).Replace(form))
	}
	for _, text := range []string{word, strings.ToLower(word), "madeup" + digits} {
		candidates = append(candidates, padded(text, least))
	}
	candidates = append(candidates, digits)
	fits := func(text string) bool { return s.fits(text) && byCRD.fits(text) }
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}

	for _, pattern := range []string{s.shape.Pattern, byCRD.shape.Pattern} {
		parsed, err := syntax.Parse(pattern, syntax.Perl)
		for repeats := 1; err == nil && pattern != "" && repeats <= maxRepeats; repeats++ {
			if text := textMatching(parsed, repeats, number); fits(text) {
				return text
			}
		}
	}
	// AWS may refuse it, which costs only the fields that need this manifest.
	return word
}

func (s specMember) madeUpBytes(word string) string {
	if !hasWord(s.name, "zip") {
		return base64.StdEncoding.EncodeToString([]byte(padded(word, s.minLength())))
	}
	// Writing to memory cannot fail.
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	_, _ = files.CreateHeader(&zip.FileHeader{Name: word})
	_ = files.Close()
	return base64.StdEncoding.EncodeToString(archive.Bytes())
}

func padded(text string, least int) string {
	return text + strings.Repeat("x", max(0, least-len(text)))
}

func (s specMember) minLength() int {
	if s.shape.Min == nil {
		return 0
	}
	return int(*s.shape.Min)
}

// largeBound matches the end of a repetition such as {1,2048}, which is too large for Go.
var largeBound = regexp.MustCompile(`,\d{4,}\}`)

// readable returns a copy of a shape whose pattern Go is likelier to read.
func readable(shape *model.Shape) *model.Shape {
	copied := *shape
	copied.Pattern = largeBound.ReplaceAllString(javaEscape.ReplaceAllString(shape.Pattern, `\x{$1}`), ",}")
	return &copied
}

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// textMatching writes out a pattern, with each repetition as near to repeats as it allows. The number chooses the characters.
func textMatching(pattern *syntax.Regexp, repeats, number int) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(alphanumerics[number%len(alphanumerics)])
	case syntax.OpCharClass:
		return characterIn(pattern.Rune, number)
	case syntax.OpStar, syntax.OpPlus:
		return strings.Repeat(textMatching(pattern.Sub[0], 1, number), repeats)
	case syntax.OpRepeat:
		if pattern.Max >= 0 {
			repeats = min(repeats, pattern.Max)
		}
		return strings.Repeat(textMatching(pattern.Sub[0], 1, number), max(repeats, pattern.Min))
	case syntax.OpAlternate:
		// The first may be a fixed word, or nothing.
		for _, choice := range pattern.Sub {
			if text := textMatching(choice, repeats, number); text != textMatching(choice, repeats, number+1) {
				return text
			}
		}
		return textMatching(pattern.Sub[0], repeats, number)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpQuest:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(textMatching(part, repeats, number))
		}
		return text.String()
	default:
		return ""
	}
}

// characterIn takes a class as pairs of a first and a last character, and prefers a letter or a digit.
func characterIn(class []rune, number int) string {
	var choices []rune
	for _, c := range alphanumerics {
		for bounds := range slices.Chunk(class, 2) {
			if bounds[0] <= c && c <= bounds[1] {
				choices = append(choices, c)
			}
		}
	}
	if len(choices) == 0 {
		return string(firstOf(class, 1))
	}
	return string(choices[number%len(choices)])
}
