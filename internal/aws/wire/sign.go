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
	// wants the hash of the body in a header, and lets that header say that there is no hash.
	s3SigningName = "s3"
)

// The signer keeps the keys that it derives.
var signer = v4.NewSigner()

// Scope is what a signature is valid for.
type Scope struct {
	SigningName, Region string
	Time                time.Time
}

// Sign adds Signature Version 4 to a request that has the given body.
func Sign(request *http.Request, body []byte, keys aws.Credentials, scope Scope) error {
	isS3 := scope.SigningName == s3SigningName
	hash := request.Header.Get(payloadHashHeader)
	if !isS3 || hash != unsignedPayload && !strings.HasPrefix(hash, streamingPrefix) {
		sum := sha256.Sum256(body)
		hash = hex.EncodeToString(sum[:])
	}
	if isS3 {
		request.Header.Set(payloadHashHeader, hash)
	}
	return signer.SignHTTP(request.Context(), keys, request, hash, scope.SigningName, scope.Region, scope.Time,
		func(options *v4.SignerOptions) { options.DisableURIPathEscaping = isS3 })
}
