package redact

import (
	"regexp"
	"slices"
	"strings"
)

var secretName = regexp.MustCompile(`(?i)secret|token|password|access_?key`)

// SecretName reports whether a variable's name, or a path to it, says that its value is a credential.
func SecretName(name string) bool { return secretName.MatchString(name) }

var (
	secretEndings = strings.Fields(`password passwd pwd passphrase secret secretkey secretstring secretbinary secretvalue
		accesskey apikey apikeyvalue privatekey presharedkey signingkey licensekey keymaterial plaintext userdata
		authorization connectionstring credential tokenvalue`)
	// harmlessTokens page through a list, or keep a call from being carried out twice.
	harmlessTokens = strings.Fields(`next page pagination continuation forward backward sequence
		client request idempotency creation change lock update version http`)
)

// IsSecretMember reports whether a key in a call or a spec names a secret. Unlike SecretName it goes by the
// last words alone, since tokenEndpoint, secretARN and passwordPolicy are settings that a run tests.
func IsSecretMember(name string) bool {
	letters := make([]byte, 0, 64)
	for _, b := range []byte(name) {
		if lower := b | 0x20; 'a' <= lower && lower <= 'z' {
			letters = append(letters, lower)
		}
	}
	stem := strings.TrimSuffix(string(letters), "s")
	if before, isToken := strings.CutSuffix(stem, "token"); isToken {
		return !endsInAny(before, harmlessTokens)
	}
	return endsInAny(stem, secretEndings)
}

func endsInAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}
