package yamltree

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func read(text string) ([]*Node, error) {
	return Read(fstest.MapFS{"path": {Data: []byte(text)}}, "path", "f.yaml")
}

// sketch prints nodes with the line of each scalar.
func sketch(nodes ...*Node) string {
	var parts []string
	for _, n := range nodes {
		switch n.Kind {
		case Null:
			parts = append(parts, "~")
		case Scalar:
			parts = append(parts, fmt.Sprintf("%s@%d", n.Text, n.Line))
		case List:
			parts = append(parts, "["+sketch(n.Items...)+"]")
		case Mapping:
			var entries []string
			for _, entry := range n.Entries {
				entries = append(entries, entry.Key.Text+":"+sketch(entry.Value))
			}
			parts = append(parts, "{"+strings.Join(entries, " ")+"}")
		}
	}
	return strings.Join(parts, " ")
}

func nested(depth int) string { return strings.Repeat("[", depth) + "x" + strings.Repeat("]", depth) }

func TestRead(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"scalars keep their text":  {`[080, 1.10, no, "80", 'null', null, ""]`, "[080@1 1.10@1 no@1 80@1 null@1 ~ @1]"},
		"CRLF":                     {"a: 1\r\nb: |\r\n  x\r\n  y\r\nc: 3\r\n", "{a:1@1 b:x\ny\n@2 c:3@5}"},
		"BOM":                      {"\ufeffa: 1\nb: 2\n", "{a:1@1 b:2@2}"},
		"BOM before a comment":     {"\ufeff# c\r\na: 1\r\n", "{a:1@2}"},
		"UTF-16":                   {"\xff\xfea\x00:\x00 \x001\x00", "{a:1@1}"},
		"documents":                {"---\na: 1\n---\n# none\n---\nb: 2\n---\n", "{a:1@2} {b:2@6}"},
		"only comments":            {"# none\n", ""},
		"alias":                    {"a: &x [1]\nb: *x\n", "{a:[1@1] b:[1@1]}"},
		"own keys beat merged":     {"- &x {a: 1, b: 1}\n- {<<: *x, a: 2}\n", "[{a:1@1 b:1@1} {a:2@2 b:1@1}]"},
		"the first merge wins":     {"- &x {a: 1}\n- &y {a: 2, b: 2}\n- <<: [*x, *y]\n", "[{a:1@1} {a:2@2 b:2@2} {a:1@1 b:2@2}]"},
		"a quoted << is a key":     {`"<<": 1`, "{<<:1@1}"},
		"odd characters in values": {"a: \u00a0x\t“y”\nb: |\n  ```\n  \tz\n", "{a:\u00a0x\t“y”@1 b:```\n\tz\n@2}"},
		"deepest allowed":          {nested(MaxDepth), strings.Replace(nested(MaxDepth), "x", "x@1", 1)},
		"largest allowed":          {"a\n#" + strings.Repeat("x", MaxBytes-3), "a@1"},
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := read(tc.text)
			if got := sketch(documents...); err != nil || got != tc.want {
				t.Errorf("got %q, %v; want %q", got, err, tc.want)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	bomb := "- &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 20 {
		bomb += fmt.Sprintf("- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for name, tc := range map[string]struct{ text, want string }{
		"error on the first line":     {"a: b: c\nd: 1\n", "f.yaml:1: not valid YAML: mapping values are not allowed"},
		"tab":                         {"a:\n  b: 1\n\tc: 2\nd: 1\n", "f.yaml:3: this line is indented with a tab, which YAML does not allow; indent with spaces"},
		"tab after spaces":            {"a:\n  \tb: 1\n", "f.yaml:2: this line is indented with a tab"},
		"tab in a list":               {"a:\n\t- b\n", "f.yaml:2: this line is indented with a tab"},
		"fence":                       {"```yaml\na: 1\n```\n", "f.yaml:1: this line is a Markdown code fence, not YAML; keep only the lines between the fences"},
		"closing fence":               {"a: 1\n```", "f.yaml:2: this line is a Markdown code fence"},
		"indented fence":              {"  ```\n  a: 1\n  ```", "f.yaml:1: this line is a Markdown code fence"},
		"fence of tildes":             {"~~~yaml\n# c\na: 1\n~~~\n", "f.yaml:1: this line is a Markdown code fence"},
		"fence after prose":           {"Try this\n\n```yaml\na: 1\n```\n", "f.yaml:3: this line is a Markdown code fence"},
		"non-breaking indentation":    {"a:\n\u00a0b: 1\nc:\n\u00a0b: 1\n", "f.yaml:2: column 1 has a non-breaking space (U+00A0), which YAML reads as text; replace each with an ordinary space"},
		"non-breaking after a key":    {"# c\na:\u00a01\nb: 1\n", "f.yaml:2: column 3 has a non-breaking space"},
		"non-breaking blank line":     {"a: 1\n\u00a0\nb: 1\n", "f.yaml:2: column 1 has a non-breaking space"},
		"wide indentation":            {"a:\n\u3000b: 1\n\u3000b: 1\n", "f.yaml:2: column 1 has a typographic space (U+3000)"},
		"error after harmless spaces": {"a: |\n  \u00a0x\nb: c: d\n", "f.yaml:3: not valid YAML: mapping values"},
		"curly quotes":                {"a: [“b: {c}”]\n", "f.yaml:1: not valid YAML: did not find expected ',' or ']'; column 5 has a curly quote (U+201C)"},
		"indentation":                 {"a: 1\nb:\n  c:\n    d: 1\n   e: 2\nf: 1\n", "f.yaml:5: not valid YAML: did not find expected key"},
		"open quote":                  {"a: 1\nb: \"x\nc: 1\n", "f.yaml:2: not valid YAML: found unexpected end"},
		"unquoted variable":           {"a: 1\nb: 1\nc: {d: ${port}}\ne: 1\n", "f.yaml:3: not valid YAML: did not find expected ',' or '}' (inside [] or {}, a ${variable} needs quotes)"},
		"unknown anchor":              {"a: 1\nb: *x\nc: 1", "f.yaml:2: not valid YAML: unknown anchor 'x'"},
		"Latin-1":                     {"a: 1\r\nb: caf\xe9 noir\r\nc: 1\r\n", "f.yaml:2: not valid YAML: invalid trailing UTF-8"},
		"in a later document":         {"a: 1\n---\nb: 1\nc: ]", "f.yaml:4: not valid YAML"},
		"repeated key":                {"a: 1\nb: 1\na: 2\n", `f.yaml:3: the key "a" is repeated; it is also on line 1`},
		"list as a key":               {"a: 1\n[b]: 1\n", "f.yaml:2: a key must be text"},
		"merge of a scalar":           {"a: 1\n<<: b\n", "f.yaml:2: << takes a mapping"},
		"too large":                   {strings.Repeat("#", MaxBytes+1), "f.yaml: the file is larger than the limit of 256 KiB"},
		"too deep":                    {nested(MaxDepth + 1), "f.yaml:1: nested deeper than the limit of 32 levels"},
		"far too deep":                {nested(100_000), "f.yaml:1: nested deeper than the limit of 32 levels"},
		"anchor within itself":        {"a: &x [*x]", "f.yaml:1: nested deeper than the limit of 32 levels, or an anchor contains itself"},
		"merge within itself":         {"a: &x {<<: *x}", "f.yaml:1: nested deeper than the limit"},
		"alias bomb":                  {bomb, "f.yaml:1: the file expands to more than the limit of 50000 values"},
		"alias bomb of long text":     {"- &x " + strings.Repeat("x", 100<<10) + strings.Repeat("\n- *x", 100), "f.yaml:1: the file expands to more than the limit of 4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := read(tc.text); err == nil || !strings.HasPrefix(err.Error(), tc.want) {
				t.Errorf("got %v; want %s", err, tc.want)
			}
		})
	}
}

func TestReadWantsARegularFile(t *testing.T) {
	for path, want := range map[string]string{"pipe": "shown: not a regular file", "absent": "shown: file does not exist"} {
		if _, err := Read(fstest.MapFS{"pipe": {Mode: fs.ModeNamedPipe}}, path, "shown"); err == nil || err.Error() != want {
			t.Errorf("%s: got %v; want %s", path, err, want)
		}
	}
}

func TestQuotingHintIsOnlyForBrackets(t *testing.T) {
	if _, err := read("a: ${port}\nb: c: d\n"); err == nil || strings.Contains(err.Error(), "needs quotes") {
		t.Errorf("got %v; want an error with no hint about quotes", err)
	}
}

func TestSuggest(t *testing.T) {
	for text, want := range map[string]string{
		"PORT":      `did you mean "port"?`,
		"protokoll": `did you mean "protocol"?`,
		"prot":      `did you mean "port"?`,
		"listener":  "want one of port, protocol",
		"":          "want one of port, protocol",
	} {
		if got := Suggest(text, []string{"protocol", "port"}); got != want {
			t.Errorf("Suggest(%q) = %s; want %s", text, got, want)
		}
	}
}

func TestSuggestListsOnlyTheNearestOfMany(t *testing.T) {
	var known []string
	for i := range 40 {
		known = append(known, strings.Repeat("a", i+1))
	}
	if got, want := Suggest("aaaxxxx", known), "the nearest of the 40 are aaa, aaaa, aaaaa, aaaaaa, aaaaaaa"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestLimitsOfExpansionAreExact(t *testing.T) {
	for name, tc := range map[string]struct{ largest, oneMore string }{
		"values": {"[&x a" + strings.Repeat(",*x", MaxNodes-2), ",*x"},
		"text":   {"[&x " + strings.Repeat("a", maxText/32) + strings.Repeat(",*x", 31), ",a"},
	} {
		if _, err := read(tc.largest + "]"); err != nil {
			t.Errorf("%s at the limit: %v", name, err)
		}
		if _, err := read(tc.largest + tc.oneMore + "]"); err == nil {
			t.Errorf("%s past the limit: no error", name)
		}
	}
}
