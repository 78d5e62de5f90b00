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

var (
	// madeUp matches the words that learning tries as values, and the names that a run generates.
	madeUp = regexp.MustCompile(`^(https://|/|alias/)?` +
		`(declared|drifted|edited|team|(?i:made-?up-?\d+x*)|(ad|ackdrift)-[0-9a-f]{8}(-l)?(-\d+)*(-made-up-\d+)?)` +
		`(/|\.fifo|[.@]example\.com)?$`)
	// ordinary matches a word or a number, such as a message may have by chance.
	ordinary = regexp.MustCompile(`^([A-Za-z][a-z]{0,12}|[A-Z]{1,13}|[\d.]+)$`)
)

// IsMadeUp reports whether a value is one of the tester's own, which is no secret wherever it is. It goes by
// the form, so that a run hides the same whether it has learned a scenario or has read it from a file.
func IsMadeUp(value string) bool { return madeUp.MatchString(value) }

// IsDistinctive reports whether any text that contains a value must have got it from the same source.
// An ARN is not: it is a secret in one member, and names the resource in all others.
func IsDistinctive(value string) bool {
	return len(value) >= minLength && !ordinary.MatchString(value) && !strings.HasPrefix(value, "arn:")
}

// Literals hides each secret where text has it as a whole JSON string, other than a key. It is for text
// that is known to be about those secrets.
func Literals(text string, secrets []string) string {
	for _, secret := range secrets {
		literal := `"` + string(inJSON(secret, false)) + `"`
		if !strings.Contains(text, literal) {
			continue
		}
		quoted := regexp.QuoteMeta(literal)
		text = regexp.MustCompile(`[{,]`+quoted+`:|`+quoted).ReplaceAllStringFunc(text, func(match string) string {
			if match != literal {
				return match
			}
			return `"` + Mark + `"`
		})
	}
	return text
}

// maxCommonWord is the length up to which a word in a message is taken for English, unless it is set off.
const maxCommonWord = 4

// Quotations hides secrets in the message with which a call was refused.
func Quotations(message string, secrets []string) string {
	for _, secret := range secrets {
		if !strings.Contains(message, secret) {
			continue
		}
		before, after := `['"\x60\[(=]|: |, `, `['"\x60\]),;]|\.?$|\. `
		if len(secret) > maxCommonWord || len(secret) > 1 && !ordinary.MatchString(secret) {
			before, after = `^|\W`, `\W|$`
		}
		pattern := regexp.MustCompile(`(` + before + `)` + regexp.QuoteMeta(strings.ToValidUTF8(secret, "\uFFFD")) + `(` + after + `)`)
		message = pattern.ReplaceAllString(message, "${1}"+Mark+"${2}")
	}
	return message
}
