package emulator

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// The keys that the code reads.
const (
	anomalyMitigation        = "load_balancing.algorithm.anomaly_mitigation"
	appCookieName            = "stickiness.app_cookie.cookie_name"
	balancingAlgorithm       = "load_balancing.algorithm.type"
	deletionProtection       = "deletion_protection.enabled"
	deregistrationDelay      = "deregistration_delay.timeout_seconds"
	denyInternetGateway      = "ipv6.deny_all_igw_traffic"
	failoverOnDeregistration = "target_failover.on_deregistration"
	failoverOnUnhealthy      = "target_failover.on_unhealthy"
	unhealthyDraining        = "target_health_state.unhealthy.draining_interval_seconds"
	unhealthyTermination     = "target_health_state.unhealthy.connection_termination.enabled"
	secondaryIPs             = "secondary_ips.auto_assigned.per_subnet"
	slowStart                = "slow_start.duration_seconds"
	stickiness               = "stickiness.enabled"
	stickinessType           = "stickiness.type"
)

const week = 7 * 24 * 60 * 60

// choice is an attribute that starts as the first of its values.
func choice(values ...string) attribute {
	return attribute{values[0], func(v string) bool { return slices.Contains(values, v) }}
}

func boolean(initial bool) attribute {
	return choice(strconv.FormatBool(initial), strconv.FormatBool(!initial))
}

// number is an attribute that takes a range, and perhaps a value outside it that turns it off.
func number(initial string, low, high int, off ...string) attribute {
	return attribute{initial, func(v string) bool { return isNumber(v, low, high) || slices.Contains(off, v) }}
}

func freeText() attribute { return attribute{"", func(v string) bool { return len(v) <= 1024 }} }

func balancerAttributes(kind types.LoadBalancerTypeEnum, scheme types.LoadBalancerSchemeEnum) attributes {
	if kind == gateway {
		return attributes{deletionProtection: boolean(false), "load_balancing.cross_zone.enabled": boolean(false)}
	}
	a := attributes{
		deletionProtection:           boolean(false),
		"access_logs.s3.bucket":      freeText(),
		"access_logs.s3.enabled":     boolean(false),
		"access_logs.s3.prefix":      freeText(),
		denyInternetGateway:          boolean(scheme == types.LoadBalancerSchemeEnumInternal),
		"zonal_shift.config.enabled": boolean(false),
	}
	if kind == network {
		return a.and(attributes{
			secondaryIPs:                        choice("0", "1", "2", "3", "4", "5", "6", "7"),
			"dns_record.client_routing_policy":  choice("any_availability_zone", "availability_zone_affinity", "partial_availability_zone_affinity"),
			"load_balancing.cross_zone.enabled": boolean(false),
		})
	}
	return a.and(attributes{
		"client_keep_alive.seconds":         number("3600", 60, week),
		"connection_logs.s3.bucket":         freeText(),
		"connection_logs.s3.enabled":        boolean(false),
		"connection_logs.s3.prefix":         freeText(),
		"health_check_logs.s3.bucket":       freeText(),
		"health_check_logs.s3.enabled":      boolean(false),
		"health_check_logs.s3.prefix":       freeText(),
		"idle_timeout.timeout_seconds":      number("60", 1, 4000),
		"load_balancing.cross_zone.enabled": choice("true"),
		"routing.http2.enabled":             boolean(true),
		"waf.fail_open.enabled":             boolean(false),

		"routing.http.desync_mitigation_mode":                      choice("defensive", "monitor", "strictest"),
		"routing.http.drop_invalid_header_fields.enabled":          boolean(false),
		"routing.http.preserve_host_header.enabled":                boolean(false),
		"routing.http.x_amzn_tls_kx.enabled":                       boolean(false),
		"routing.http.x_amzn_tls_version_and_cipher_suite.enabled": boolean(false),
		"routing.http.xff_client_port.enabled":                     boolean(false),
		"routing.http.xff_header_processing.mode":                  choice("append", "preserve", "remove"),
	})
}

func groupAttributes(g *types.TargetGroup) attributes {
	if g.TargetType == types.TargetTypeEnumLambda {
		return attributes{"lambda.multi_value_headers.enabled": boolean(false)}
	}
	if balancerTypeOf(g) == gateway {
		return attributes{
			deregistrationDelay:      number("300", 0, 3600),
			failoverOnDeregistration: choice("no_rebalance", "rebalance"),
			failoverOnUnhealthy:      choice("no_rebalance", "rebalance"),
			stickiness:               boolean(false),
			stickinessType:           choice("source_ip_dest_ip_proto", "source_ip_dest_ip"),

			"send_tcp_reset.on_deregistration.enabled": boolean(false),
			"send_tcp_reset.on_unhealthy.enabled":      boolean(false),
		}
	}
	a := attributes{
		deregistrationDelay:                 number("300", 0, 3600),
		stickiness:                          boolean(false),
		"load_balancing.cross_zone.enabled": choice("use_load_balancer_configuration", "true", "false"),

		"target_group_health.dns_failover.minimum_healthy_targets.count":                 number("1", 1, maxGroupTargets, "off"),
		"target_group_health.dns_failover.minimum_healthy_targets.percentage":            number("off", 1, 100, "off"),
		"target_group_health.unhealthy_state_routing.minimum_healthy_targets.count":      number("1", 1, maxGroupTargets),
		"target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage": number("off", 1, 100, "off"),
	}
	if balancerTypeOf(g) == network {
		return a.and(networkGroupAttributes(g))
	}
	if *g.ProtocolVersion != "HTTP1" {
		a["routing.http2.rst_stream_error_forwarding.enabled"] = boolean(false)
	}
	if *g.ProtocolVersion == "HTTP2" {
		a["waf.http2.traffic_inspection_behavior"] = choice("inspect_immediately", "inspect_after_sufficient_data")
	}
	return a.and(attributes{
		anomalyMitigation:  choice("off", "on"),
		appCookieName:      {"", func(v string) bool { return !strings.HasPrefix(v, "AWSALB") }},
		balancingAlgorithm: choice("round_robin", "least_outstanding_requests", "weighted_random"),
		slowStart:          number("0", 30, 900, "0"),
		stickinessType:     choice("lb_cookie", "app_cookie"),

		"stickiness.app_cookie.duration_seconds": number("86400", 1, week),
		"stickiness.lb_cookie.duration_seconds":  number("86400", 1, week),
	})
}

func networkGroupAttributes(g *types.TargetGroup) attributes {
	datagrams := protocols[g.Protocol].datagrams
	a := attributes{
		stickinessType:               choice("source_ip"),
		unhealthyDraining:            number("0", 0, 360000),
		unhealthyTermination:         boolean(true),
		"preserve_client_ip.enabled": boolean(g.TargetType != types.TargetTypeEnumIp),
		"proxy_protocol_v2.enabled":  boolean(false),

		"deregistration_delay.connection_termination.enabled": boolean(datagrams),
	}
	if datagrams {
		return a.and(attributes{unhealthyTermination: choice("false"), "preserve_client_ip.enabled": choice("true")})
	}
	return a
}

func listenerAttributes(protocol types.ProtocolEnum) attributes {
	idle := attributes{"tcp.idle_timeout.seconds": number("350", 60, 6000)}
	switch protocol {
	case "TCP", "TCP_UDP", "TCP_QUIC":
		return idle
	case "GENEVE":
		return idle.and(attributes{"send_tcp_reset.on_idle_timeout.enabled": boolean(false)})
	case "HTTP":
		return responseAttributes()
	case "HTTPS":
		return responseAttributes().and(headerAttributes("routing.http.request.x_amzn_", ".header_name",
			"mtls_clientcert", "mtls_clientcert_issuer", "mtls_clientcert_leaf", "mtls_clientcert_serial_number",
			"mtls_clientcert_subject", "mtls_clientcert_validity", "tls_cipher_suite", "tls_version"))
	default:
		return attributes{}
	}
}

func responseAttributes() attributes {
	a := headerAttributes("routing.http.response.", ".header_value",
		"access_control_allow_credentials", "access_control_allow_headers", "access_control_allow_methods",
		"access_control_allow_origin", "access_control_expose_headers", "access_control_max_age",
		"content_security_policy", "strict_transport_security", "x_content_type_options", "x_frame_options")
	return a.and(attributes{"routing.http.response.server.enabled": boolean(true)})
}

func headerAttributes(prefix, suffix string, headers ...string) attributes {
	a := attributes{}
	for _, header := range headers {
		a[prefix+header+suffix] = freeText()
	}
	return a
}

// withValuesOf takes over old's value for each key that both have.
func (a attributes) withValuesOf(old attributes) attributes {
	for key := range a {
		if kept, ok := old[key]; ok {
			a[key] = kept
		}
	}
	return a
}

func (a attributes) and(more attributes) attributes {
	maps.Copy(a, more)
	return a
}
