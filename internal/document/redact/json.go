package redact

import (
	"bytes"
	"regexp"
)

// namedSecrets hides each JSON string whose key names a secret. JSON is often logged inside JSON,
// so its quotes may be escaped to any depth.
func namedSecrets(text []byte) []byte {
	var out []byte
	copied := 0
	for at := 0; ; {
		colon := bytes.IndexByte(text[at:], ':')
		if colon < 0 {
			break
		}
		key := keyAtEnd(text[:at+colon])
		at += colon + 1
		escaped := bytes.TrimLeft(text[at:], " \t")
		quoted := bytes.TrimLeft(escaped, `\`)
		value, isString := bytes.CutPrefix(quoted, []byte(`"`))
		if !isString || bytes.HasPrefix(value, []byte("arn:")) || !IsSecretMember(string(key)) {
			continue
		}
		start := len(text) - len(value)
		out = append(append(out, text[copied:start]...), Mark...)
		at = start + valueLength(value, len(escaped)-len(quoted))
		copied = at
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

// keyAtEnd returns the last word of text if a quote closes it, and otherwise nothing.
func keyAtEnd(text []byte) []byte {
	text, isQuoted := bytes.CutSuffix(bytes.TrimRight(text, " \t"), []byte(`"`))
	if !isQuoted {
		return nil
	}
	text = bytes.TrimRight(text, `\`)
	return text[bytes.LastIndexAny(text, "\" \n")+1:]
}

var xmlElement = regexp.MustCompile(`<(\w+)>[^<]+`)

// Elements hides the text of each XML element that has the name of a secret.
func Elements(text string) string {
	return xmlElement.ReplaceAllStringFunc(text, func(element string) string {
		if name := xmlElement.FindStringSubmatch(element)[1]; IsSecretMember(name) {
			return "<" + name + ">" + Mark
		}
		return element
	})
}

// valueLength finds the end of a string whose quotes are escaped with depth backslashes.
// At that depth, each backslash of the value itself takes 2*depth+2.
func valueLength(text []byte, depth int) int {
	backslashes := 0
	for i, b := range text {
		if b == '"' && backslashes%(2*depth+2) == depth {
			return i - depth
		}
		// The value was cut short, and this quote belongs to the text around it.
		if b == '"' && backslashes < depth {
			return i - backslashes
		}
		if b == '\n' { // cut short too: no JSON string holds one
			return i
		}
		if b == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	return len(text)
}
