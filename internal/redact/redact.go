// Package redact removes credentials from text on its way to an artifact or the console.
package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Anything shorter would also match text that is no secret.
const minLength = 8

// Redactor knows a run's secrets. The zero value is ready, and safe for concurrent use.
type Redactor struct {
	mu      sync.RWMutex
	secrets [][]byte
}

// Add makes secrets known, both as they are and as a JSON string would hold them.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		if len(secret) >= minLength {
			r.secrets = append(r.secrets, []byte(secret), inJSON(secret, true), inJSON(secret, false))
		}
	}
	// Longest first, or a secret within another would leave the rest of that one behind.
	slices.SortFunc(r.secrets, func(a, b []byte) int { return cmp.Or(len(b)-len(a), bytes.Compare(a, b)) })
	r.secrets = slices.CompactFunc(r.secrets, bytes.Equal)
}

// Go's encoder escapes HTML, and the controller's logger does not.
func inJSON(secret string, escapeHTML bool) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(secret)
	return quoted.Bytes()[len(`"`) : quoted.Len()-len("\"\n")]
}

// Bytes returns text without the known secrets, and without the value of any JSON key that ends
// in clientSecret: the controller logs a listener's OIDC secret before any call reveals it to us.
func (r *Redactor) Bytes(text []byte) []byte {
	text = clientSecrets(text)
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, secret := range r.secrets {
		if bytes.Contains(text, secret) {
			text = bytes.ReplaceAll(text, secret, []byte(Mark))
		}
	}
	return text
}

// String is Bytes for a string.
func (r *Redactor) String(text string) string { return string(r.Bytes([]byte(text))) }
