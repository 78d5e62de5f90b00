package gateway

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// maxClockSkew is the same as in AWS.
const maxClockSkew = 15 * time.Minute

var authorization = regexp.MustCompile(
	`^AWS4-HMAC-SHA256 Credential=([^/]+)/\d{8}/([^/]+)/([^/]+)/aws4_request, ?SignedHeaders=([^,]+), ?Signature=([0-9a-f]+)$`)

func randomKeys() aws.Credentials {
	return aws.Credentials{AccessKeyID: "ACKD" + rand.Text()[:16], SecretAccessKey: rand.Text() + rand.Text()[:14]}
}

// authenticate returns who signed the request.
func (g *Gateway) authenticate(r *http.Request, body []byte) (Caller, *wire.Error) {
	match := authorization.FindStringSubmatch(r.Header.Get("Authorization"))
	if match == nil {
		return "", forbidden("MissingAuthenticationToken", "the request has no Signature Version 4")
	}
	keyID, region, service, headers, signature := match[1], match[2], match[3], match[4], match[5]
	for caller, keys := range g.keys {
		if keys.AccessKeyID != keyID {
			continue
		}
		signed, err := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
		if err != nil || time.Since(signed).Abs() > maxClockSkew {
			return "", forbidden("RequestExpired", "X-Amz-Date is missing, or more than %s from the gateway's time", maxClockSkew)
		}
		// The SDK has no verifier, so sign the same request again.
		again := signedPart(r, strings.Split(headers, ";"))
		err = wire.Sign(again, body, keys, wire.Scope{SigningName: service, Region: region, Time: signed})
		_, want, _ := strings.Cut(again.Header.Get("Authorization"), "Signature=")
		if err != nil || subtle.ConstantTimeCompare([]byte(want), []byte(signature)) != 1 {
			return "", forbidden("SignatureDoesNotMatch", "the signature does not match the request")
		}
		return caller, nil
	}
	return "", forbidden("InvalidClientTokenId", "the access key is not one of this run's")
}

// signedPart returns a copy of the request with only the headers that its signature covers.
func signedPart(r *http.Request, headers []string) *http.Request {
	address := *r.URL
	part := &http.Request{Method: r.Method, URL: &address, Host: r.Host, Header: http.Header{}}
	for _, name := range headers {
		switch name {
		case "host":
		case "content-length":
			part.ContentLength = r.ContentLength
		default:
			part.Header[http.CanonicalHeaderKey(name)] = r.Header.Values(name)
		}
	}
	return part
}

func forbidden(code, format string, args ...any) *wire.Error {
	err := wire.Errorf(code, format, args...)
	err.Status = http.StatusForbidden
	return err
}
