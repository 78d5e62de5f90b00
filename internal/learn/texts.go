package learn

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
)

// madeUpAccount is the one that the stand-ins use.
const madeUpAccount = "123456789012"

// maxTextForms bounds the forms that are tried for one member.
const maxTextForms = 2

// texts tries the forms that the name or the current value suggests, and then any that fit the pattern and the length.
func (s specMember) texts(current string) []valueGroup {
	var groups []valueGroup
	for _, form := range append(s.suggestedForms(current), s.fallbackForms()...) {
		values := forEachRole(form)
		longest, shortest := document.Text(values[0]), document.Text(values[2])
		if s.fits(longest) && s.fits(shortest) {
			groups = append(groups, values)
		}
	}
	return firstOf(groups, maxTextForms)
}

func (s specMember) suggestedForms(current string) []string {
	var forms []string
	if endsIn(s.name, "arn", "arns") || hasWord(s.name, "kms") || strings.HasPrefix(current, "arn:") {
		forms = append(forms, arnForm(s.name))
	}
	if endsIn(s.name, "url", "uri", "endpoint", "issuer") || strings.HasPrefix(current, "https://") {
		forms = append(forms, "https://WORD.example.com")
	}
	if hasWord(s.name, "cidr", "cidrs") && !hasWord(s.name, "ipv6") {
		forms = append(forms, cidrForm(s.name))
	}
	if hasWord(s.name, "email") {
		forms = append(forms, "WORD@example.com")
	}
	if endsIn(s.name, "host", "domain", "hostname") {
		forms = append(forms, "WORD.example.com")
	}
	if endsIn(s.name, "path") || strings.HasPrefix(current, "/") {
		forms = append(forms, "/WORD/")
	}
	return forms
}

// fallbackForms has more than a mere word only if the service may refuse that.
func (s specMember) fallbackForms() []string {
	minLength := s.minLength()
	if s.shape.Pattern == "" && minLength <= len("edited") {
		return []string{"WORD"}
	}
	digits := strings.Repeat("NUMBER", min(max(minLength, 8), 1024))
	return []string{"WORD", "/WORD/", "WORD.example.com", "https://WORD.example.com", digits, arnForm(s.name)}
}

// cidrForm keeps a route's destination apart from the made-up range of its own network, which has a route already.
func cidrForm(name string) string {
	if hasWord(name, "destination") {
		return "192.168.NUMBER.0/24"
	}
	return "10.NUMBER.0.0/16"
}

// arnForm is a form for the ARN of something that need not exist, since a stand-in seldom looks.
func arnForm(name string) string {
	regional := func(service, resource string) string {
		return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, cloud.StandInRegion, madeUpAccount, resource)
	}
	switch {
	case hasWord(name, "role"):
		return "arn:aws:iam::" + madeUpAccount + ":role/WORD"
	case hasWord(name, "kms", "key"):
		return regional("kms", "key/00000000-0000-0000-0000-00000000000NUMBER")
	case hasWord(name, "queue"):
		return regional("sqs", "WORD")
	case hasWord(name, "function", "lambda"):
		return regional("lambda", "function:WORD")
	case hasWord(name, "bucket"):
		return "arn:aws:s3:::WORD"
	default:
		return regional("sns", "WORD")
	}
}

var javaEscape = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)

// fits reports whether text has the length and the pattern that the service wants. A pattern that Go cannot read allows anything.
func (s specMember) fits(text string) bool {
	length := float64(len(text))
	tooShort := s.shape.Min != nil && length < *s.shape.Min
	tooLong := s.shape.Max != nil && length > *s.shape.Max
	if tooShort || tooLong {
		return false
	}
	if s.shape.Pattern == "" {
		return true
	}
	pattern, err := regexp.Compile(`^(?:` + javaEscape.ReplaceAllString(s.shape.Pattern, `\x{$1}`) + `)$`)
	return err != nil || pattern.MatchString(text)
}
