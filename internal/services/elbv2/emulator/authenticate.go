package emulator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// What a session has unless its action says otherwise.
const (
	defaultScope  = "openid"
	defaultCookie = "AWSELBAuthSessionCookie"
)

// completeOIDC forgets the client secret: nothing reads it back, so nothing can leak it.
func completeOIDC(c *types.AuthenticateOidcActionConfig, hadSecret bool) error {
	given, reused := aws.ToString(c.ClientSecret) != "", aws.ToBool(c.UseExistingClientSecret)
	if given == reused || reused && !hadSecret {
		return badAction("You must either specify a client secret, or set UseExistingClientSecret to true on a rule that has one")
	}
	c.ClientSecret, c.UseExistingClientSecret = nil, nil
	c.OnUnauthenticatedRequest = cmp.Or(c.OnUnauthenticatedRequest, types.AuthenticateOidcActionConditionalBehaviorEnumAuthenticate)
	c.Scope = cmp.Or(c.Scope, new(defaultScope))
	c.SessionCookieName = cmp.Or(c.SessionCookieName, new(defaultCookie))
	c.SessionTimeout = cmp.Or(c.SessionTimeout, aws.Int64(week))
	return cmp.Or(
		required("ClientId", aws.ToString(c.ClientId) != ""),
		checkHTTPS("Issuer", c.Issuer),
		checkHTTPS("AuthorizationEndpoint", c.AuthorizationEndpoint),
		checkHTTPS("TokenEndpoint", c.TokenEndpoint),
		checkHTTPS("UserInfoEndpoint", c.UserInfoEndpoint),
		oneOf("OnUnauthenticatedRequest", c.OnUnauthenticatedRequest, c.OnUnauthenticatedRequest.Values()...),
		checkSession(c.SessionTimeout, c.AuthenticationRequestExtraParams),
	)
}

func completeCognito(c *types.AuthenticateCognitoActionConfig) error {
	c.OnUnauthenticatedRequest = cmp.Or(c.OnUnauthenticatedRequest, types.AuthenticateCognitoActionConditionalBehaviorEnumAuthenticate)
	c.Scope = cmp.Or(c.Scope, new(defaultScope))
	c.SessionCookieName = cmp.Or(c.SessionCookieName, new(defaultCookie))
	c.SessionTimeout = cmp.Or(c.SessionTimeout, aws.Int64(week))
	return cmp.Or(
		userPoolARN.check(aws.ToString(c.UserPoolArn)),
		required("UserPoolClientId", aws.ToString(c.UserPoolClientId) != ""),
		required("UserPoolDomain", aws.ToString(c.UserPoolDomain) != ""),
		oneOf("OnUnauthenticatedRequest", c.OnUnauthenticatedRequest, c.OnUnauthenticatedRequest.Values()...),
		checkSession(c.SessionTimeout, c.AuthenticationRequestExtraParams),
	)
}

func checkSession(timeout *int64, extraParameters map[string]string) error {
	return cmp.Or(
		between("SessionTimeout", timeout, 1, week),
		refuseIf(len(extraParameters) > 10, "AuthenticationRequestExtraParams can have at most 10 entries"),
	)
}

func checkHTTPS(name string, address *string) error {
	return refuseIf(!strings.HasPrefix(aws.ToString(address), "https://"), "%s must be a full HTTPS URL", name)
}

func checkJWT(c *types.JwtValidationActionConfig) error {
	err := cmp.Or(
		checkHTTPS("JwksEndpoint", c.JwksEndpoint),
		sized("JwksEndpoint", c.JwksEndpoint, 1, 256),
		sized("Issuer", c.Issuer, 1, 256),
		refuseIf(len(c.AdditionalClaims) > 10, "AdditionalClaims can have at most 10 entries"),
	)
	for _, claim := range c.AdditionalClaims {
		err = cmp.Or(err, checkClaim(claim))
	}
	return err
}

func checkClaim(claim types.JwtValidationActionAdditionalClaim) error {
	name := aws.ToString(claim.Name)
	err := cmp.Or(
		required("A claim's name and format", name != "" && claim.Format != ""),
		refuseIf(slices.Contains([]string{"exp", "iss", "nbf", "iat"}, name), "The claim '%s' is always validated, and cannot be specified", name),
		oneOf("A claim's format", claim.Format, claim.Format.Values()...),
		refuseIf(len(claim.Values) == 0 || len(claim.Values) > 10, "The claim '%s' must have between 1 and 10 values", name),
	)
	spaced := claim.Format == types.JwtValidationActionAdditionalClaimFormatEnumSpaceSeparatedValues
	for _, value := range claim.Values {
		err = cmp.Or(err,
			sized("A claim's value", &value, 1, 256),
			refuseIf(spaced && strings.Contains(value, " "), "The values of the claim '%s' cannot include spaces", name))
	}
	return err
}
