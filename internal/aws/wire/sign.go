package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

const (
	payloadHashHeader = "X-Amz-Content-Sha256"
	unsignedPayload   = "UNSIGNED-PAYLOAD"
	streamingPrefix   = "STREAMING-"
	// s3SigningName selects S3's variant of Signature Version 4. It escapes the path only once,
	// and wants the hash of the body in a header.
	s3SigningName = "s3"
)

// Scope is what a signature is valid for.
type Scope struct {
	SigningName, Region string
	Time                time.Time
}

// Sign adds Signature Version 4 to a request that has the given body. It leaves the body out if
// the request's headers say that it is unsigned.
func Sign(request *http.Request, body []byte, keys aws.Credentials, scope Scope) error {
	isS3 := scope.SigningName == s3SigningName
	hash := request.Header.Get(payloadHashHeader)
	if hash != unsignedPayload && !strings.HasPrefix(hash, streamingPrefix) {
		sum := sha256.Sum256(body)
		hash = hex.EncodeToString(sum[:])
	}
	if isS3 {
		request.Header.Set(payloadHashHeader, hash)
	}
	// A shared signer would cache what it derives by the key's id alone, whatever its secret.
	return v4.NewSigner().SignHTTP(request.Context(), keys, request, hash, scope.SigningName, scope.Region, scope.Time,
		func(options *v4.SignerOptions) { options.DisableURIPathEscaping = isS3 })
}
