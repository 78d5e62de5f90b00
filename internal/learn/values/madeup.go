package values

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// madeUpText returns a value that fits a member, to use in the place of a secret. Each number gives another.
func (s Member) madeUpText(secret string, number int) string {
	digits := strconv.Itoa(number)
	// It has each class of character that a password policy may ask for.
	word := "Made-up-" + digits
	if s.shape.Type == model.Blob || s.Schema.Type == model.Blob || strings.HasSuffix(strings.ToLower(s.Name), "userdata") {
		return s.madeUpBytes(word)
	}

	byCRD := Member{shape: s.Schema}
	least := max(s.minLength(), byCRD.minLength())
	var candidates []string
	if IsDigits(secret) {
		candidates = append(candidates, digits)
	}
	for _, form := range s.suggestedForms(secret) {
		candidates = append(candidates, strings.NewReplacer("WORD", strings.ToLower(word), "NUMBER", digits).Replace(form))
	}
	for _, text := range []string{word, strings.ToLower(word), "madeup" + digits} {
		candidates = append(candidates, padded(text, least))
	}
	candidates = append(candidates, digits)
	fits := func(text string) bool { return s.shape.Fits(text) && s.Schema.Fits(text) }
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}

	for _, shape := range []*model.Shape{s.shape, s.Schema} {
		for text := range shape.Examples(uint64(number)) {
			if fits(text) {
				return text
			}
		}
	}
	// AWS may refuse it, which costs only the fields that need this manifest.
	return word
}

func (s Member) madeUpBytes(word string) string {
	if !model.HasWord(s.Name, "zip") {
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

func (s Member) minLength() int {
	if s.shape.Min == nil {
		return 0
	}
	return int(*s.shape.Min)
}
