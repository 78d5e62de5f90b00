package yamltree

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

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
