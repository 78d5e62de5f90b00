package cloud

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
)

// This file has what AWS's errors say by their codes and messages.

var (
	notFoundCode = regexp.MustCompile(`(?i)NotFound|NoSuch|NonExistent|DoesNotExist|UnknownResource`)
	aboutRate    = regexp.MustCompile(`(?i)\brate\b|too many (requests|operations)|simultaneous|concurrent|being updated`)
	aboutRequest = regexp.MustCompile(`(?i)ind(ex|ices)|\btags?\b|size|length|too (long|large)|per ?(role|user|group|policy|table|rule|request)\b`)
)

// Code returns the code with which AWS refused a call, or "".
func Code(err error) string {
	if refusal, answered := errors.AsType[smithy.APIError](err); answered {
		return refusal.ErrorCode()
	}
	return ""
}

// IsNotFoundCode reports whether an error's code says that there is no such resource.
func IsNotFoundCode(code string) bool { return notFoundCode.MatchString(code) }

// IsNotFound reports whether an error is AWS's answer that there is no such resource.
func IsNotFound(err error) bool { return IsNotFoundCode(Code(err)) }

var deniedCodes = []string{
	"AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "AuthFailure", "InvalidClientTokenId",
	"UnrecognizedClientException", "SignatureDoesNotMatch", "ExpiredToken", "ExpiredTokenException", "RequestExpired",
}

// IsDenial reports whether an error's code says that the caller's permissions or keys were in the way.
func IsDenial(code string) bool { return slices.Contains(deniedCodes, code) }

// MayBeThrottling goes by the SDK's codes, and so says whether a call is worth another try.
func MayBeThrottling(code string) bool {
	_, listed := retry.DefaultThrottleErrorCodes[code]
	return listed
}

// IsThrottling is for blame. Among those codes is LimitExceededException, which most services give for a request that asks too much.
func IsThrottling(code, message string) bool {
	return MayBeThrottling(code) && (code != "LimitExceededException" || aboutRate.MatchString(message))
}

// IsOverQuota reports whether the error of a creation says that the account has no room for one more such thing.
// Other limits, such as that on a resource's tags or a table's indexes, are the caller's to keep.
func IsOverQuota(noun, code, message string) bool {
	if strings.TrimSuffix(code, "Exception") == "LimitExceeded" {
		return !aboutRequest.MatchString(message)
	}
	return strings.EqualFold(code, "TooMany"+noun+"s") || strings.Contains(code, "LimitExceeded") || strings.Contains(code, "QuotaExceeded")
}
