package gateway

import (
	"fmt"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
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

// assumeRole answers in the place of STS. The reply holds the controller's keys, so it is not journalled.
func (g *Gateway) assumeRole(token string) wire.Reply {
	keys, expiry := g.keys[Controller], time.Now().Add(24*time.Hour)
	return wire.QueryReply("https://sts.amazonaws.com/doc/2011-06-15/", "AssumeRole", document.Object{"Credentials": document.Object{
		"AccessKeyId": keys.AccessKeyID, "SecretAccessKey": keys.SecretAccessKey, "SessionToken": token, "Expiration": expiry,
	}})
}
