package gateway

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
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

// assumedToken returns the subject's token if the request assumes a role from RoleARN, and otherwise "".
func assumedToken(request *wire.Request) string {
	if request.Action != "AssumeRole" {
		return ""
	}
	roleARN, _ := request.Input["RoleArn"].(string)
	_, token, _ := strings.Cut(roleARN, rolePrefix)
	return token
}

// assumeRoleResponse is STS's reply to AssumeRole.
type assumeRoleResponse struct {
	XMLName         xml.Name  `xml:"AssumeRoleResponse"`
	AccessKeyID     string    `xml:"AssumeRoleResult>Credentials>AccessKeyId"`
	SecretAccessKey string    `xml:"AssumeRoleResult>Credentials>SecretAccessKey"`
	SessionToken    string    `xml:"AssumeRoleResult>Credentials>SessionToken"`
	Expiration      time.Time `xml:"AssumeRoleResult>Credentials>Expiration"`
}

// assumeRole answers in the place of STS. The reply holds the controller's keys, so it is not journalled.
func (g *Gateway) assumeRole(w http.ResponseWriter, token string) {
	keys := g.keys[Controller]
	// Encoding fails only when the caller has gone.
	_ = xml.NewEncoder(w).Encode(assumeRoleResponse{
		AccessKeyID:     keys.AccessKeyID,
		SecretAccessKey: keys.SecretAccessKey,
		SessionToken:    token,
		Expiration:      time.Now().Add(24 * time.Hour).UTC().Truncate(time.Second),
	})
}
