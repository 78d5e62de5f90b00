package yamltree

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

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

// Web pages, chat programs and word processors put in characters that look like YAML's spaces and
// quotes. They are valid inside a value, so they are reported only on a line that has an error.
const oddSpace = `[\x{A0}\x{2000}-\x{200B}\x{202F}\x{205F}\x{2060}\x{3000}\x{FEFF}]`

var (
	oddSpaces = regexp.MustCompile(oddSpace)
	inLayout  = regexp.MustCompile(`^[ \t-]*(?:[\w.-]+: *)?(` + oddSpace + `)`)
	anywhere  = regexp.MustCompile(`^[^#]*?(` + oddSpace + `|[“”‘’])`)
)

// lookalike is the first such character on a line.
type lookalike struct {
	character rune
	column    int
	// layout says that it stands in the indentation or after a key, where YAML needs a space.
	layout bool
}

// lookalikes are those of a file, by line.
type lookalikes map[int]lookalike

func findLookalikes(lines []string) lookalikes {
	found := lookalikes{}
	for i, line := range lines {
		match := anywhere.FindStringSubmatchIndex(line)
		if match != nil {
			character, _ := utf8.DecodeRuneInString(line[match[2]:])
			found[i+1] = lookalike{character, utf8.RuneCountInString(line[:match[2]]) + 1, inLayout.MatchString(line)}
		}
	}
	return found
}

// explain puts the position before err, and adds what a lookalike on that line has to do with it.
func (l lookalikes) explain(at *Node, err error) error {
	own, found := l[at.Line]
	switch {
	case !found:
		return fmt.Errorf("%s: %w", at.Position(), err)
	case !own.layout:
		return fmt.Errorf("%s: %w; %s", at.Position(), err, own)
	}
	// YAML has misread the file from the first such line on, so err would only mislead.
	lines := slices.Sorted(maps.Keys(l))
	first := lines[slices.IndexFunc(lines, func(line int) bool { return l[line].layout })]
	return fmt.Errorf("%s:%d: %s", at.File, first, l[first])
}

func (l lookalike) String() string {
	name, remedy := "a typographic space", "replace each with an ordinary space"
	switch {
	case strings.ContainsRune("\u00a0\u2007\u202f", l.character):
		name = "a non-breaking space"
	case strings.ContainsRune("\u200b\u2060\ufeff", l.character):
		name, remedy = "an invisible character", "delete it"
	case strings.ContainsRune("“”‘’", l.character):
		name, remedy = "a curly quote", `if it is meant as a quote, use ' or "`
	}
	return fmt.Sprintf("column %d has %s (%U), which YAML reads as text; %s", l.column, name, l.character, remedy)
}
