package emulator

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// conditions is a rule's checked list of conditions.
type conditions struct {
	list  []types.RuleCondition // as AWS returns it
	tests []alternatives        // one for each condition
}

// alternatives has a test for each of a condition's values. One that passes is enough.
type alternatives []func(*http.Request) bool

func (c conditions) match(r *http.Request) bool {
	for _, tests := range c.tests {
		if !slices.ContainsFunc(tests, func(test func(*http.Request) bool) bool { return test(r) }) {
			return false
		}
	}
	return true
}

// newConditions checks list and adds to it what AWS adds.
func newConditions(list []types.RuleCondition) (conditions, error) {
	conds, seen, values := conditions{list: list}, map[string]bool{}, 0
	for i := range list {
		field := aws.ToString(list[i].Field)
		tests, err := compileCondition(field, &list[i])
		if err := cmp.Or(
			err,
			refuseIf(len(tests) == 0, "A '%s' condition must have at least one value", field),
			refuseIf(seen[field] && field != "http-header" && field != "query-string", "A rule can only have one '%s' condition", field),
		); err != nil {
			return conds, err
		}
		conds.tests, seen[field], values = append(conds.tests, tests), true, values+len(tests)
	}
	return conds, cmp.Or(
		required("At least one condition", len(list) > 0),
		refuseIf(values > maxConditionValues, "A rule can only have '%d' condition values", maxConditionValues),
	)
}

func compileCondition(field string, c *types.RuleCondition) (alternatives, error) {
	if header := c.HttpHeaderConfig; header != nil && len(header.RegexValues) == 0 {
		// A header's name is only in its configuration, so its expressions may stand beside that.
		header.RegexValues, c.RegexValues = c.RegexValues, nil
	}
	bare := len(c.Values)+len(c.RegexValues) > 0
	forms := count(bare, c.HostHeaderConfig != nil, c.PathPatternConfig != nil, c.HttpHeaderConfig != nil,
		c.HttpRequestMethodConfig != nil, c.QueryStringConfig != nil, c.SourceIpConfig != nil)
	switch {
	case forms > 1:
		return nil, invalid("A '%s' condition must have either Values or the configuration of that field, not both", field)
	case len(c.Values) > 1:
		return nil, invalid("The '%s' field contains too many values; the limit is '1'", field)
	case field == "host-header" && (bare || c.HostHeaderConfig != nil):
		config := cmp.Or(c.HostHeaderConfig, &types.HostHeaderConditionConfig{Values: c.Values, RegexValues: c.RegexValues})
		c.HostHeaderConfig, c.Values, c.RegexValues = config, config.Values, config.RegexValues
		return hostTests(config)
	case field == "path-pattern" && (bare || c.PathPatternConfig != nil):
		config := cmp.Or(c.PathPatternConfig, &types.PathPatternConditionConfig{Values: c.Values, RegexValues: c.RegexValues})
		c.PathPatternConfig, c.Values, c.RegexValues = config, config.Values, config.RegexValues
		return textTests(c.Values, c.RegexValues, exactCase, func(r *http.Request) []string { return []string{r.URL.Path} })
	case field == "http-header" && c.HttpHeaderConfig != nil:
		return headerTests(c.HttpHeaderConfig)
	case field == "http-request-method" && c.HttpRequestMethodConfig != nil:
		return methodTests(c.HttpRequestMethodConfig)
	case field == "query-string" && c.QueryStringConfig != nil:
		return queryTests(c.QueryStringConfig)
	case field == "source-ip" && c.SourceIpConfig != nil:
		return sourceTests(c.SourceIpConfig)
	}
	return nil, invalid("The condition field '%s' is not valid, or its configuration is missing", field)
}

var (
	hostPattern   = regexp.MustCompile(`^[A-Za-z0-9*?.-]*\.[A-Za-z*?]+$`)
	headerPattern = regexp.MustCompile("^[A-Za-z0-9!#$%&'+.^_`|~-]{1,40}$")
	methodPattern = regexp.MustCompile(`^[A-Z_-]{1,40}$`)
)

func hostTests(c *types.HostHeaderConditionConfig) (alternatives, error) {
	for _, host := range c.Values {
		if !hostPattern.MatchString(host) {
			return nil, invalid("The host name '%s' is not valid", host)
		}
	}
	return textTests(c.Values, c.RegexValues, anyCase, func(r *http.Request) []string { return []string{hostOf(r)} })
}

func hostOf(r *http.Request) string { return (&url.URL{Host: r.Host}).Hostname() }

func headerTests(c *types.HttpHeaderConditionConfig) (alternatives, error) {
	name := aws.ToString(c.HttpHeaderName)
	if !headerPattern.MatchString(name) || strings.EqualFold(name, "host") {
		return nil, invalid("The HTTP header name '%s' is not valid", name)
	}
	return textTests(c.Values, c.RegexValues, anyCase, func(r *http.Request) []string { return r.Header.Values(name) })
}

func methodTests(c *types.HttpRequestMethodConditionConfig) (alternatives, error) {
	var tests alternatives
	for _, method := range c.Values {
		if !methodPattern.MatchString(method) {
			return nil, invalid("The HTTP request method '%s' is not valid", method)
		}
		tests = append(tests, func(r *http.Request) bool { return r.Method == method })
	}
	return tests, nil
}

func queryTests(c *types.QueryStringConditionConfig) (alternatives, error) {
	var tests alternatives
	for _, p := range c.Values {
		key, keyErr := wildcard(cmp.Or(aws.ToString(p.Key), "*"), anyCase)
		value, valueErr := wildcard(aws.ToString(p.Value), anyCase)
		if err := cmp.Or(keyErr, valueErr); err != nil {
			return nil, err
		}
		tests = append(tests, func(r *http.Request) bool {
			for name, values := range r.URL.Query() {
				if key.MatchString(name) && slices.ContainsFunc(values, value.MatchString) {
					return true
				}
			}
			return false
		})
	}
	return tests, nil
}

func sourceTests(c *types.SourceIpConditionConfig) (alternatives, error) {
	var tests alternatives
	for _, cidr := range c.Values {
		block, err := netip.ParsePrefix(cidr)
		if err != nil {
			return nil, invalid("The source IP '%s' is not a valid CIDR block", cidr)
		}
		tests = append(tests, func(r *http.Request) bool {
			source, err := netip.ParseAddrPort(r.RemoteAddr)
			return err == nil && block.Contains(source.Addr())
		})
	}
	return tests, refuseIf(c.IpAddressType != "", "SourceIpConfig.IpAddressType is only for network load balancers")
}

// Flags for a regular expression.
const (
	exactCase = "(?s)"
	anyCase   = "(?is)"
)

// textTests matches wildcard patterns or regular expressions against a part of the request.
func textTests(patterns, expressions []string, flags string, part func(*http.Request) []string) (alternatives, error) {
	if len(patterns) > 0 && len(expressions) > 0 {
		return nil, invalid("A condition can have either Values or RegexValues, not both")
	}
	var tests alternatives
	for _, text := range slices.Concat(patterns, expressions) {
		compile := wildcard
		if len(expressions) > 0 {
			compile = expression
		}
		re, err := compile(text, flags)
		if err != nil {
			return nil, err
		}
		tests = append(tests, func(r *http.Request) bool { return slices.ContainsFunc(part(r), re.MatchString) })
	}
	return tests, nil
}

// wildcards rewrites a pattern that regexp.QuoteMeta has quoted. A backslash escapes a wildcard.
var wildcards = strings.NewReplacer(`\\\*`, `\*`, `\\\?`, `\?`, `\*`, `.*`, `\?`, `.`)

func wildcard(pattern, flags string) (*regexp.Regexp, error) {
	re, err := compileRegex(flags, "^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$")
	return re, cmp.Or(sized("A condition value", &pattern, 1, 128), err)
}

func expression(text, flags string) (*regexp.Regexp, error) {
	re, err := compileRegex(flags, text)
	return re, cmp.Or(sized("A condition's regular expression", &text, 1, 128), err)
}

func compileRegex(flags, text string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(flags + text)
	return re, refuseIf(err != nil, "The regular expression '%s' is not valid", text)
}

// transforms is a rule's checked list of transforms.
type transforms struct {
	list      []types.RuleTransform // as AWS returns it
	host, url *rewrite
}

type rewrite struct {
	pattern  *regexp.Regexp
	template string
}

func newTransforms(list []types.RuleTransform) (transforms, error) {
	trans := transforms{list: append([]types.RuleTransform{}, list...)}
	for _, t := range list {
		host, path := t.HostHeaderRewriteConfig, t.UrlRewriteConfig
		var err error
		switch {
		case t.Type == types.TransformTypeEnumHostHeaderRewrite && host != nil && path == nil && trans.host == nil:
			trans.host, err = newRewrite(host.Rewrites, anyCase)
		case t.Type == types.TransformTypeEnumUrlRewrite && path != nil && host == nil && trans.url == nil:
			trans.url, err = newRewrite(path.Rewrites, exactCase)
		default:
			err = invalid("The transform type '%s' must be one of %v, appear once, and have only its own configuration", t.Type, t.Type.Values())
		}
		if err != nil {
			return trans, err
		}
	}
	return trans, nil
}

// groupReference finds $1, which Go would read together with any letters after it.
var groupReference = regexp.MustCompile(`\$(\d+)`)

func newRewrite(configs []types.RewriteConfig, flags string) (*rewrite, error) {
	if len(configs) != 1 {
		return nil, invalid("A transform must have exactly one rewrite")
	}
	c := configs[0]
	pattern, err := compileRegex(flags, aws.ToString(c.Regex))
	if err := cmp.Or(sized("Regex", c.Regex, 1, 1024), required("Replace", c.Replace != nil), sized("Replace", c.Replace, 0, 1024), err); err != nil {
		return nil, err
	}
	return &rewrite{pattern, groupReference.ReplaceAllString(*c.Replace, "$${$1}")}, nil
}

// apply returns the request that the target is to see.
func (t transforms) apply(r *http.Request) (*http.Request, error) {
	r = r.Clone(r.Context())
	if t.host != nil {
		r.Host = t.host.apply(r.Host)
	}
	var err error
	if t.url != nil {
		r.RequestURI = t.url.apply(r.URL.RequestURI())
		r.URL, err = url.ParseRequestURI(r.RequestURI)
	}
	return r, err
}

// apply replaces the first match.
func (w *rewrite) apply(text string) string {
	match := w.pattern.FindStringSubmatchIndex(text)
	if match == nil {
		return text
	}
	return text[:match[0]] + string(w.pattern.ExpandString(nil, w.template, text, match)) + text[match[1]:]
}
