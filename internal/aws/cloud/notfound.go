package cloud

import (
	"errors"
	"regexp"

	"github.com/aws/smithy-go"
)

var notFoundCode = regexp.MustCompile(`(?i)NotFound|NoSuch|NonExistent|DoesNotExist`)

// IsNotFoundCode reports whether AWS says by an error's code that there is no such resource.
func IsNotFoundCode(code string) bool { return notFoundCode.MatchString(code) }

// IsNotFound reports whether an error is AWS's answer that there is no such resource.
func IsNotFound(err error) bool {
	refusal, answered := errors.AsType[smithy.APIError](err)
	return answered && IsNotFoundCode(refusal.ErrorCode())
}
