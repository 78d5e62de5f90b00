package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// These are in the names of errors, with the likeliest first.
var (
	existsWords  = []string{"AlreadyExist", "NameExists", "ResourceExists", "Duplicate"}
	clashWords   = []string{"Conflict", "ResourceInUse", "InUse"}
	invalidWords = []string{"Validation", "InvalidParameterValue", "InvalidParameter", "InvalidInput", "InvalidArgument", "BadRequest", "InvalidRequest"}
)

// errorNamed returns the first of the operation's errors that has one of some parts in its name, or "".
func (op *operation) errorNamed(parts ...string) string {
	for _, part := range parts {
		if i := slices.IndexFunc(op.Errors, func(name string) bool { return strings.Contains(name, part) }); i >= 0 {
			return op.Errors[i]
		}
	}
	return ""
}

// missingIn returns the words for what an error says is not there. It returns nil for any other error.
func missingIn(name string) words {
	if !cloud.IsNotFoundCode(name) {
		return nil
	}
	return append(words{}, wordsOf(name).without("not", "found", "no", "such", "non", "existent", "nonexistent", "doe", "exist", "unknown", "exception", "fault", "error")...)
}

// notFoundError prefers the error that names the noun, which may be nil, to one for anything. It returns "" if there is neither.
func (op *operation) notFoundError(n *noun) string {
	var general, other string
	for _, name := range op.Errors {
		switch missing := missingIn(name); {
		case missing == nil:
		case n != nil && len(missing) > 0 && n.words.endsWith(missing):
			return name
		case missing.within(words{"resource", "entity", "item"}):
			general = cmp.Or(general, name)
		case n == nil || missing.has(n.words...):
			other = cmp.Or(other, name)
		}
	}
	return cmp.Or(general, other)
}

// partNotFoundError returns the error that the operation has for its part, as GetLifecyclePolicy has LifecyclePolicyNotFound, or "".
// One that is named after a noun is about a resource that the part refers to.
func (c call) partNotFoundError(n *noun) string {
	for _, name := range c.op.Errors {
		if missing := missingIn(name).withoutPhrase(n.words).without("resource"); len(missing) > 0 && missing.within(c.op.object) && c.nounNamed(missingIn(name)) == nil {
			return name
		}
	}
	return ""
}

func (c call) notFound(n *noun) error {
	if code, message, _ := strings.Cut(c.op.rule.notFound, ":"); code != "" {
		return c.refusal(code, "%s", cmp.Or(strings.TrimSpace(message), "not found"))
	}
	code := c.op.notFoundError(n)
	if code == "" {
		return fmt.Errorf("the resource does not exist, and the model has no error that says so; give one as notFound in %s", RulesFile)
	}
	if n == nil {
		return c.refusal(code, "the resource does not exist")
	}
	return c.refusal(code, "the %s does not exist", n.title)
}

func (c call) exists(n *noun) error {
	code := c.op.errorNamed(slices.Concat(existsWords, clashWords, invalidWords)...)
	return c.refusal(cmp.Or(code, validationError), "the %s already exists", n.title)
}

// validationError is among those that every service has, and that few models list.
const validationError = "ValidationException"

func (c call) invalid(format string, args ...any) error {
	return c.refusal(cmp.Or(c.op.errorNamed(invalidWords...), validationError), format, args...)
}

func (c call) refusal(name, format string, args ...any) error {
	known, refusal := c.Errors[name], wire.Errorf(name, format, args...)
	refusal.Status = cmp.Or(known.Status, refusal.Status)
	if c.Metadata.Protocols[0] == model.Query {
		refusal.Code = cmp.Or(known.Code, name)
	}
	return refusal
}
