package gateway

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const rolePrefix = ":role/ackdrift/"

// RoleARN names a role that exists only in the gateway. A controller that assumes it gets its own keys
// again, with a session token that makes every call the subject's.
func (s *Subject) RoleARN() string {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	// The controller takes the role's account for the resource's, so it must be the one that AWS has named.
	return fmt.Sprintf("arn:aws:iam::%s%s%s", s.gateway.account, rolePrefix, s.token)
}

// roleToken returns the session token of a role from RoleARN, and "" for any other.
func roleToken(roleARN string) string {
	_, token, _ := strings.Cut(roleARN, rolePrefix)
	return token
}

// assumeRole answers in the place of STS. The reply holds the controller's keys, so it is not journalled.
func (g *Gateway) assumeRole(w http.ResponseWriter, token string) {
	type credentials struct {
		AccessKeyID     string `xml:"AccessKeyId"`
		SecretAccessKey string
		SessionToken    string
		Expiration      time.Time
	}
	keys := g.keys[Controller]
	_ = xml.NewEncoder(w).Encode(struct {
		XMLName     xml.Name    `xml:"AssumeRoleResponse"`
		Credentials credentials `xml:"AssumeRoleResult>Credentials"`
	}{Credentials: credentials{keys.AccessKeyID, keys.SecretAccessKey, token, time.Now().Add(24 * time.Hour).UTC().Truncate(time.Second)}})
}
