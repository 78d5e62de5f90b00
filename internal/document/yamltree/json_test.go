package yamltree

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestValidJSONIsRead(t *testing.T) {
	long := strings.Repeat("k", 2000)
	for name, tc := range map[string]struct{ text, want string }{
		"escapes":               {`{"a\/b": "\ud83d\ude80"}`, "{a/b:🚀@1}"},
		"lines and scalars":     {"{\n\t\"a\"\n\t: [1.10,\n\ttrue, null, \"null\", \"\"]}", "{a:[1.10@3 true@4 ~ null@4 @4]}"},
		"what YAML would alter": {"[\"a\u0085b\x7f\"]", "[a\u0085b\x7f@1]"},
		"a long key":            {`{"` + long + `": {}}`, "{" + long + ":{}}"},
		"a stream, as of jq":    {"{\"a\": 1}\n{\"<<\": 2}\n", "{a:1@1} {<<:2@2}"},
		"BOM and CRLF":          {"\ufeff{\r\n\"a\": \"\\/\"}\r\n", "{a:/@2}"},
		"UTF-16":                {"\xff\xfe[\x00\"\x00\\\x00/\x00\"\x00]\x00", "[/@1]"},
	} {
		documents, err := read(tc.text)
		if got := sketch(documents...); err != nil || got != tc.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, tc.want)
		}
	}
}

func TestBadJSONIsRefusedAtItsMistake(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\": \"\\/\",\n\"b\": 1\n\"c\": 2}": "f.json:3: not valid JSON: invalid character",
		"{\"a\": \"\\/\",\n\"b\": [":            "f.json:2: not valid JSON: unexpected EOF",
		"{\"a\": \"\\/\",\n\"a\": 1}":           `f.json:2: the key "a" is repeated`,
		"{\"a\":\n\"caf\xe9\"}":                 "f.json:2: not valid JSON: invalid UTF-8",
	} {
		_, err := Read(fstest.MapFS{"f.json": {Data: []byte(text)}}, "f.json", "f.json")
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v; want %s", text, err, want)
		}
	}
}
