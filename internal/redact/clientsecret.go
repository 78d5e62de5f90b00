package redact

import "regexp"

// The group counts the backslashes before the opening quote: JSON is often logged inside JSON.
var secretKey = regexp.MustCompile(`lientSecret\\*"\s*:\s*(\\*)"`)

func clientSecrets(text []byte) []byte {
	var out []byte
	for {
		match := secretKey.FindSubmatchIndex(text)
		if match == nil && out == nil {
			return text
		}
		if match == nil {
			return append(out, text...)
		}
		out = append(append(out, text[:match[1]]...), Mark...)
		text = text[match[1]:]
		text = text[valueLength(text, match[3]-match[2]):]
	}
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
