// Package redact removes credentials from text on its way to an artifact or the console.
package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Anything shorter would also match text that is no secret.
const minLength = 8

// Redactor knows a run's secrets. The zero value is ready, and safe for concurrent use.
type Redactor struct {
	mu sync.RWMutex
	// replacements are the longest first, or a secret within another would leave the rest of that one behind.
	replacements []replacement
	known        map[string]bool
	filters      []func([]byte) []byte
}

type replacement struct{ secret, public []byte }

// Add makes secrets known. One that is too short to tell from other text must be hidden by its place instead.
func (r *Redactor) Add(secrets ...string) {
	for _, secret := range secrets {
		r.Reword(secret, Mark)
	}
}

// Reword has public shown in the place of text, however that is escaped.
func (r *Redactor) Reword(text, public string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(text) < minLength || text == public || r.known[text] {
		return
	}
	if r.known == nil {
		r.known = map[string]bool{}
	}
	r.known[text] = true
	hidden := spellings(public)
	for i, secret := range spellings(text) {
		r.replacements = append(r.replacements, replacement{secret, hidden[i]})
	}
	slices.SortFunc(r.replacements, func(a, b replacement) int {
		return cmp.Or(len(b.secret)-len(a.secret), bytes.Compare(a.secret, b.secret))
	})
	r.replacements = slices.CompactFunc(r.replacements, func(a, b replacement) bool { return bytes.Equal(a.secret, b.secret) })
}

// AddFilter has all text pass through a function that knows where some format has secrets. It must not change its argument.
func (r *Redactor) AddFilter(filter func([]byte) []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.filters = append(r.filters, filter)
}

// spellings returns text as it is, in one line of a message, in JSON, and in a patch that the controller logs.
func spellings(text string) [][]byte {
	escaped, oneLine := inJSON(text, true), strings.Join(strings.Fields(text), " ")
	if len(oneLine) < minLength {
		oneLine = text
	}
	return [][]byte{[]byte(text), []byte(oneLine), escaped, inJSON(text, false), inJSON(string(escaped), false)}
}

// Go's encoder escapes HTML, and the controller's logger does not.
func inJSON(secret string, escapeHTML bool) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(secret)
	return quoted.Bytes()[len(`"`) : quoted.Len()-len("\"\n")]
}

// Bytes returns text without the known secrets, and without the value of any JSON key that names a secret.
func (r *Redactor) Bytes(text []byte) []byte {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, filter := range r.filters {
		text = filter(text)
	}
	text = namedSecrets(text)
	for _, known := range r.replacements {
		if bytes.Contains(text, known.secret) {
			text = bytes.ReplaceAll(text, known.secret, known.public)
		}
	}
	return text
}

// String is Bytes for a string.
func (r *Redactor) String(text string) string { return string(r.Bytes([]byte(text))) }
