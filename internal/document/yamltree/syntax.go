package yamltree

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

func decode(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, document.Content...)
	}
}

var (
	libraryPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
	markdownFence = regexp.MustCompile("^(```|~~~)")
	tabIndented   = regexp.MustCompile(`^[ -]*\t`)
)

// syntaxError explains why a file did not decode.
func syntaxError(file string, lines []string, failure error) error {
	at := &Node{File: file, Line: failingLine(lines, failure), lookalikes: findLookalikes(lines)}
	line := lines[at.Line-1]
	fence := slices.IndexFunc(lines[:at.Line], markdownFence.MatchString)
	if fence < 0 && markdownFence.MatchString(strings.TrimSpace(line)) {
		fence = at.Line - 1
	}
	cause := libraryPrefix.ReplaceAllString(failure.Error(), "")
	switch {
	case fence >= 0:
		return fmt.Errorf("%s:%d: this line is a Markdown code fence, not YAML; keep only the lines between the fences", file, fence+1)
	case tabIndented.MatchString(line):
		return at.Errorf("this line is indented with a tab, which YAML does not allow; indent with spaces")
	case strings.HasPrefix(cause, "exceeded max depth"):
		return at.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	case strings.Contains(cause, "UTF-8"):
		cause += "; save the file as UTF-8"
	case strings.Contains(cause, "expected ','") && strings.Contains(strings.Join(lines, ""), "${"):
		cause += ` (inside [] or {}, a ${variable} needs quotes)`
	}
	// YAML takes a line such as "key:<non-breaking space>value" for text, and fails only on a later one.
	if decodesWithPlainSpaces(lines[:at.Line]) {
		for at.Line > 1 && !at.lookalikes[at.Line].layout {
			at.Line--
		}
	}
	return at.Errorf("not valid YAML: %s", cause)
}

// failingLine finds the fewest lines that fail in the same way as the whole file. The library's own
// line is often absent, one too low, or that of the enclosing block.
func failingLine(lines []string, failure error) int {
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		_, err := decode(strings.Join(lines[:last+1], ""))
		return err != nil && err.Error() == failure.Error()
	})
}

// decodesWithPlainSpaces reports whether lines that fail would decode with ordinary spaces in their layout.
func decodesWithPlainSpaces(lines []string) bool {
	var plain strings.Builder
	for _, line := range lines {
		if inLayout.MatchString(line) {
			line = oddSpaces.ReplaceAllString(line, " ")
		}
		plain.WriteString(line)
	}
	_, err := decode(plain.String())
	return err == nil
}
