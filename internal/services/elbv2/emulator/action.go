package emulator

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/query"
)

// actions is a rule's checked list of actions.
type actions struct {
	list         []types.Action // as AWS returns it
	last         *types.Action  // the one that answers the request
	shares       []share        // where last forwards to, oldest group first
	authenticate bool           // an authenticate-oidc action comes before last
}

type share struct {
	group  *group
	weight int32
}

func badAction(format string, args ...any) error {
	return query.Errorf("InvalidLoadBalancerAction", format, args...)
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
		default:
			acts.authenticate, err = true, completeOIDC(a.AuthenticateOidcConfig, old.authenticate)
		}
		if err != nil {
			return acts, err
		}
	}
	slices.SortFunc(list, func(a, b types.Action) int { return cmp.Compare(*a.Order, *b.Order) })
	acts.last = &list[len(list)-1]
	switch {
	case len(list) > 1 && *list[0].Order == *list[1].Order:
		return acts, invalid("The action order '%d' is used more than once", *list[0].Order)
	case acts.last.Type == types.ActionTypeEnumAuthenticateOidc || len(list) > 1+count(acts.authenticate):
		return acts, badAction("A rule must end with one forward, redirect or fixed-response action, after at most one authenticate action")
	}
	return acts, nil
}

func checkAction(a *types.Action, several bool) error {
	configured := map[types.ActionTypeEnum]bool{
		types.ActionTypeEnumForward:             a.ForwardConfig != nil || a.TargetGroupArn != nil,
		types.ActionTypeEnumRedirect:            a.RedirectConfig != nil,
		types.ActionTypeEnumFixedResponse:       a.FixedResponseConfig != nil,
		types.ActionTypeEnumAuthenticateOidc:    a.AuthenticateOidcConfig != nil,
		types.ActionTypeEnumAuthenticateCognito: a.AuthenticateCognitoConfig != nil,
		types.ActionTypeEnumJwtValidation:       a.JwtValidationConfig != nil,
	}
	return cmp.Or(
		required("An action's type", a.Type != ""),
		oneOf("The action type", a.Type, a.Type.Values()...),
		unimplementedIf(a.Type == types.ActionTypeEnumAuthenticateCognito || a.Type == types.ActionTypeEnumJwtValidation,
			"the action Type '"+string(a.Type)+"'"),
		refuseIf(!configured[a.Type] || count(slices.Collect(maps.Values(configured))...) > 1,
			"An action of type '%s' must have the configuration of that type, and no other", a.Type),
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
			between("Weight", tuple.Weight, 0, 999),
			refuseIf(slices.ContainsFunc(shares, func(s share) bool { return s.group == g }), "The target group '%s' is specified more than once", g.arn),
			refuseIf(*sticky.Enabled && sticky.DurationSeconds == nil && !isForNetwork(&g.TargetGroup),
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

// completeOIDC forgets the client secret: nothing reads it back, so nothing can leak it.
func completeOIDC(c *types.AuthenticateOidcActionConfig, hadSecret bool) error {
	given, reused := aws.ToString(c.ClientSecret) != "", aws.ToBool(c.UseExistingClientSecret)
	if given == reused || reused && !hadSecret {
		return badAction("You must either specify a client secret, or set UseExistingClientSecret to true on a rule that has one")
	}
	c.ClientSecret, c.UseExistingClientSecret = nil, nil
	c.OnUnauthenticatedRequest = cmp.Or(c.OnUnauthenticatedRequest, types.AuthenticateOidcActionConditionalBehaviorEnumAuthenticate)
	c.Scope = cmp.Or(c.Scope, new("openid"))
	c.SessionCookieName = cmp.Or(c.SessionCookieName, new("AWSELBAuthSessionCookie"))
	c.SessionTimeout = cmp.Or(c.SessionTimeout, aws.Int64(week))
	https := func(name string, address *string) error {
		return refuseIf(!strings.HasPrefix(aws.ToString(address), "https://"), "%s must be a full HTTPS URL", name)
	}
	return cmp.Or(
		required("ClientId", aws.ToString(c.ClientId) != ""),
		https("Issuer", c.Issuer),
		https("AuthorizationEndpoint", c.AuthorizationEndpoint),
		https("TokenEndpoint", c.TokenEndpoint),
		https("UserInfoEndpoint", c.UserInfoEndpoint),
		oneOf("OnUnauthenticatedRequest", c.OnUnauthenticatedRequest, c.OnUnauthenticatedRequest.Values()...),
		between("SessionTimeout", c.SessionTimeout, 1, week),
		refuseIf(len(c.AuthenticationRequestExtraParams) > 10, "AuthenticationRequestExtraParams can have at most 10 entries"),
	)
}
