package emulator

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// actions is a rule's checked list of actions.
type actions struct {
	list           []types.Action       // as AWS returns it
	last           *types.Action        // the one that answers the request
	shares         []share              // where last forwards to, oldest group first
	authentication types.ActionTypeEnum // the type of the action before last, if there is one
}

// actionRule is what follows from an action's type.
type actionRule struct {
	// authenticates is true of an action that must be followed by one that answers.
	authenticates bool
	// listeners are the protocols that can have the action. None means all.
	listeners  []types.ProtocolEnum
	configured func(*types.Action) bool
}

var (
	httpOrHTTPS = []types.ProtocolEnum{"HTTP", "HTTPS"}
	onlyHTTPS   = []types.ProtocolEnum{"HTTPS"}
)

var actionTypes = map[types.ActionTypeEnum]actionRule{
	"forward":              {false, nil, func(a *types.Action) bool { return a.ForwardConfig != nil || a.TargetGroupArn != nil }},
	"redirect":             {false, httpOrHTTPS, func(a *types.Action) bool { return a.RedirectConfig != nil }},
	"fixed-response":       {false, httpOrHTTPS, func(a *types.Action) bool { return a.FixedResponseConfig != nil }},
	"authenticate-oidc":    {true, onlyHTTPS, func(a *types.Action) bool { return a.AuthenticateOidcConfig != nil }},
	"authenticate-cognito": {true, onlyHTTPS, func(a *types.Action) bool { return a.AuthenticateCognitoConfig != nil }},
	"jwt-validation":       {true, onlyHTTPS, func(a *types.Action) bool { return a.JwtValidationConfig != nil }},
}

type share struct {
	group  *group
	weight int32
}

func badAction(format string, args ...any) error {
	return wire.Errorf("InvalidLoadBalancerAction", format, args...)
}

// newActions checks list, which is to replace old, and adds to it what AWS adds.
func (e *Emulator) newActions(list []types.Action, old actions) (actions, error) {
	acts := actions{list: list}
	if len(list) == 0 {
		return acts, invalid("At least one action must be specified")
	}
	for i := range list {
		a := &list[i]
		if err := checkAction(a, len(list) > 1); err != nil {
			return acts, err
		}
		var err error
		switch a.Type {
		case types.ActionTypeEnumForward:
			acts.shares, err = e.completeForward(a)
		case types.ActionTypeEnumRedirect:
			err = completeRedirect(a.RedirectConfig)
		case types.ActionTypeEnumFixedResponse:
			err = completeFixedResponse(a.FixedResponseConfig)
		case types.ActionTypeEnumAuthenticateOidc:
			err = completeOIDC(a.AuthenticateOidcConfig, old.authentication == a.Type)
		case types.ActionTypeEnumAuthenticateCognito:
			err = completeCognito(a.AuthenticateCognitoConfig)
		case types.ActionTypeEnumJwtValidation:
			err = checkJWT(a.JwtValidationConfig)
		}
		if err != nil {
			return acts, err
		}
	}
	slices.SortFunc(list, func(a, b types.Action) int { return cmp.Compare(*a.Order, *b.Order) })
	acts.last = &list[len(list)-1]
	if actionTypes[list[0].Type].authenticates {
		acts.authentication = list[0].Type
	}
	switch {
	case len(list) > 1 && *list[0].Order == *list[1].Order:
		return acts, invalid("The action order '%d' is used more than once", *list[0].Order)
	case actionTypes[acts.last.Type].authenticates || len(list) > 1+count(acts.authentication != ""):
		return acts, badAction("A rule must end with one forward, redirect or fixed-response action, after at most one authenticate action")
	}
	return acts, nil
}

func checkAction(a *types.Action, several bool) error {
	matches := true
	for actionType, rule := range actionTypes {
		matches = matches && rule.configured(a) == (actionType == a.Type)
	}
	return cmp.Or(
		required("An action's type", a.Type != ""),
		oneOf("The action type", a.Type, a.Type.Values()...),
		refuseIf(!matches, "An action of type '%s' must have the configuration of that type, and no other", a.Type),
		refuseIf(several && a.Order == nil, "An order must be specified for each of several actions"),
		between("Order", a.Order, 1, 50000),
	)
}

func (e *Emulator) completeForward(a *types.Action) ([]share, error) {
	config := cmp.Or(a.ForwardConfig, &types.ForwardActionConfig{})
	if len(config.TargetGroups) == 0 && a.TargetGroupArn != nil {
		config.TargetGroups = []types.TargetGroupTuple{{TargetGroupArn: a.TargetGroupArn}}
	}
	sticky := cmp.Or(config.TargetGroupStickinessConfig, &types.TargetGroupStickinessConfig{})
	sticky.Enabled = cmp.Or(sticky.Enabled, new(false))
	tuples := config.TargetGroups
	if err := cmp.Or(
		refuseIf(len(tuples) == 0 || len(tuples) > maxActionGroups, "A forward action must have between 1 and %d target groups", maxActionGroups),
		between("DurationSeconds", sticky.DurationSeconds, 1, week),
	); err != nil {
		return nil, err
	}
	if a.TargetGroupArn != nil && (len(tuples) > 1 || *a.TargetGroupArn != aws.ToString(tuples[0].TargetGroupArn)) {
		return nil, invalid("With TargetGroupArn, ForwardConfig can have only that same target group")
	}

	var shares []share
	for i, tuple := range tuples {
		g, err := e.groups.get(tuple.TargetGroupArn)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(
			refuseIf(len(tuples) > 1 && tuple.Weight == nil, "A weight must be specified for each of several target groups"),
			refuseIf(len(tuples) > 1 && balancerTypeOf(&g.TargetGroup) == gateway, "A gateway load balancer can forward to only one target group"),
			between("Weight", tuple.Weight, 0, 999),
			refuseIf(slices.ContainsFunc(shares, func(s share) bool { return s.group == g }), "The target group '%s' is specified more than once", g.arn),
			refuseIf(*sticky.Enabled && sticky.DurationSeconds == nil && balancerTypeOf(&g.TargetGroup) == application,
				"A duration must be specified when target group stickiness is enabled"),
		); err != nil {
			return nil, err
		}
		tuples[i].Weight = cmp.Or(tuple.Weight, aws.Int32(1))
		shares = append(shares, share{g, *tuples[i].Weight})
	}
	slices.SortFunc(shares, func(a, b share) int { return inOrder(a.group, b.group) })
	a.ForwardConfig, config.TargetGroupStickinessConfig = config, sticky
	if len(tuples) == 1 {
		a.TargetGroupArn = tuples[0].TargetGroupArn
	}
	if balancerTypeOf(&shares[0].group.TargetGroup) == gateway {
		tuples[0].Weight, config.TargetGroupStickinessConfig = nil, nil
	}
	e.reorderGroups(tuples)
	return shares, nil
}

// The parts of a redirect that keep what the request had.
const (
	sameProtocol = "#{protocol}"
	sameHost     = "#{host}"
	samePort     = "#{port}"
	samePath     = "/#{path}"
	sameQuery    = "#{query}"
)

func completeRedirect(c *types.RedirectActionConfig) error {
	c.Protocol = cmp.Or(c.Protocol, new(sameProtocol))
	c.Host = cmp.Or(c.Host, new(sameHost))
	c.Port = cmp.Or(c.Port, new(samePort))
	c.Path = cmp.Or(c.Path, new(samePath))
	c.Query = cmp.Or(c.Query, new(sameQuery))
	return cmp.Or(
		required("A redirect's status code", c.StatusCode != ""),
		oneOf("The redirect status code", c.StatusCode, c.StatusCode.Values()...),
		required("A redirect's protocol", *c.Protocol != ""),
		oneOf("The redirect protocol", *c.Protocol, "HTTP", "HTTPS", sameProtocol),
		refuseIf(*c.Port != samePort && !isNumber(*c.Port, 1, math.MaxUint16), "The redirect port '%s' must be a port number or '%s'", *c.Port, samePort),
		refuseIf(!strings.HasPrefix(*c.Path, "/"), "The redirect path '%s' must begin with '/'", *c.Path),
		sized("The redirect host", c.Host, 1, 128),
		sized("The redirect path", c.Path, 1, 128),
		sized("The redirect query", c.Query, 0, 128),
	)
}

var fixedStatusPattern = regexp.MustCompile(`^[245]\d\d$`)

func completeFixedResponse(c *types.FixedResponseActionConfig) error {
	c.ContentType = cmp.Or(c.ContentType, new("text/plain"))
	status := aws.ToString(c.StatusCode)
	return cmp.Or(
		refuseIf(!fixedStatusPattern.MatchString(status), "The status code '%s' must be 2XX, 4XX or 5XX", status),
		oneOf("The content type", *c.ContentType, "text/plain", "text/css", "text/html", "application/javascript", "application/json"),
		sized("The message body", c.MessageBody, 0, 1024),
	)
}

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
