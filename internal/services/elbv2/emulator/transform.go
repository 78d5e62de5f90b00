package emulator

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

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
