package gateway

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// secretSuffixes end the keys of secrets. The models mark much else as sensitive, such as names and tags.
var secretSuffixes = []string{
	"clientsecret", "password", "passwords", "privatekey", "keymaterial", "secretaccesskey", "secretstring", "secretbinary", "sessiontoken", "authtoken",
}

// hideSecrets keeps the secrets in a JSON value out of every artifact from now on.
func (g *Gateway) hideSecrets(key string, value any) {
	switch value := value.(type) {
	case string:
		key = strings.ToLower(key)
		if slices.ContainsFunc(secretSuffixes, func(suffix string) bool { return strings.HasSuffix(key, suffix) }) {
			g.opts.Redactor.Add(value)
		}
	case []any:
		for _, item := range value {
			g.hideSecrets(key, item)
		}
	case cloud.Document:
		for key, item := range value {
			g.hideSecrets(key, item)
		}
	}
}
