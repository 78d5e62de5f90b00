package mototest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// keyring holds every key that has been handed out.
type keyring struct {
	ttl time.Duration

	mu     sync.Mutex
	byID   map[string]aws.Credentials
	latest aws.Credentials
}

func newKeyring(ttl time.Duration) *keyring {
	return &keyring{ttl: ttl, byID: map[string]aws.Credentials{}}
}

// current returns the key in force, replacing it once it has expired.
func (k *keyring) current() aws.Credentials {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.latest.HasKeys() || k.latest.Expired() {
		key := aws.Credentials{AccessKeyID: "ASIA" + rand.Text()[:16], SecretAccessKey: rand.Text()}
		if k.ttl > 0 {
			key.SessionToken = rand.Text()
		}
		k.latest = k.add(key)
	}
	return k.latest
}

// adopt accepts the key that moto made for an assumed role.
func (k *keyring) adopt(role *types.Credentials) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.add(aws.Credentials{AccessKeyID: *role.AccessKeyId, SecretAccessKey: *role.SecretAccessKey, SessionToken: *role.SessionToken})
}

func (k *keyring) add(key aws.Credentials) aws.Credentials {
	key.CanExpire, key.Expires = k.ttl > 0, time.Now().Add(k.ttl)
	k.byID[key.AccessKeyID] = key
	return key
}

func (k *keyring) secrets() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	var secrets []string
	for _, key := range k.byID {
		secrets = append(secrets, key.SecretAccessKey)
		if key.SessionToken != "" {
			secrets = append(secrets, key.SessionToken)
		}
	}
	return secrets
}

// serveCurrent is a container credentials endpoint.
func (k *keyring) serveCurrent(w http.ResponseWriter, _ *http.Request) {
	key := k.current()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(struct { // it fails only when the caller has gone
		AccessKeyID            string `json:"AccessKeyId"`
		SecretAccessKey, Token string
		Expiration             time.Time
	}{key.AccessKeyID, key.SecretAccessKey, key.SessionToken, key.Expires.UTC()})
}

var authorization = regexp.MustCompile(`Credential=([^/]+)/\d+/[^/]+/([^/]+)/aws4_request, ?SignedHeaders=([^,]+), ?Signature=(\w+)`)

// signature is a parsed Authorization header.
type signature struct{ keyID, service, headers, value string }

func signatureOf(r *http.Request) signature {
	match := authorization.FindStringSubmatch(r.Header.Get("Authorization"))
	if match == nil {
		return signature{}
	}
	return signature{match[1], match[2], match[3], match[4]}
}

// verify does what moto does not: it checks the key, its age and the signature.
func (k *keyring) verify(r *http.Request, signed signature, body []byte) *wire.Error {
	k.mu.Lock()
	key, known := k.byID[signed.keyID]
	k.mu.Unlock()
	forbid := func(code, message string) *wire.Error {
		return &wire.Error{Status: http.StatusForbidden, Code: code, Message: message}
	}
	switch {
	case !known || r.Header.Get("X-Amz-Security-Token") != key.SessionToken:
		return forbid("InvalidClientTokenId", "The security token included in the request is invalid.")
	case signed.value != sign(r, signed, body, key):
		return forbid("SignatureDoesNotMatch", "The request signature we calculated does not match the signature you provided.")
	case key.Expired():
		return forbid("ExpiredToken", "The security token included in the request is expired")
	}
	return nil
}

// sign returns the signature that r should have, or "".
func sign(r *http.Request, signed signature, body []byte, key aws.Credentials) string {
	again := &http.Request{Method: r.Method, URL: r.URL, Host: r.Host, Header: http.Header{}}
	for name := range strings.SplitSeq(signed.headers, ";") {
		switch name {
		case "host":
		case "content-length":
			again.ContentLength = int64(len(body))
		default:
			again.Header[http.CanonicalHeaderKey(name)] = r.Header.Values(name)
		}
	}
	at, err := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
	sum := sha256.Sum256(body)
	if err != nil || v4.NewSigner().SignHTTP(r.Context(), key, again, hex.EncodeToString(sum[:]), signed.service, Region, at) != nil {
		return ""
	}
	return signatureOf(again).value
}
