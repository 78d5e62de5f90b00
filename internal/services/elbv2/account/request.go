package account

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// request is a call's parameters. They stay a form, since the caller's SDK can be newer than
// ours and a typed copy would lose what it added.
type request struct{ url.Values }

func (r request) action() string { return r.Get("Action") }

// param is one parameter of a request.
type param struct {
	name, value string
	// path is name in lower case, without list indexes: "tags.key" for "Tags.member.1.Key".
	path string
}

// params are sorted, so that a refusal always names the same one.
func (r request) params() []param {
	var params []param
	for _, name := range slices.Sorted(maps.Keys(r.Values)) {
		segments := slices.DeleteFunc(strings.Split(strings.ToLower(name), "."), func(segment string) bool {
			return segment == "member" || strings.Trim(segment, "0123456789") == ""
		})
		params = append(params, param{name, r.Get(name), strings.Join(segments, ".")})
	}
	return params
}

// valueFor returns the Value beside a parameter that ends in Key.
func (r request) valueFor(key param) string {
	name := key.name[:strings.LastIndexByte(key.name, '.')+1] + "Value"
	for other := range r.Values {
		if strings.EqualFold(other, name) {
			return r.Get(other)
		}
	}
	return ""
}

func (p param) field() string { return p.path[strings.LastIndexByte(p.path, '.')+1:] }

// isARN goes by the name, since a tag or a response body may merely quote an ARN. A target's id
// is an ARN when the target is a load balancer or a function.
func (p param) isARN() bool {
	return strings.HasSuffix(p.path, "arn") || strings.HasSuffix(p.path, "arns") ||
		p.path == "targets.id" && strings.HasPrefix(p.value, "arn:")
}

// resources returns the ELBv2 resources that r names.
func (r request) resources() []resource {
	var named []resource
	for _, p := range r.params() {
		if p.isARN() && resource(p.value).inELB() {
			named = append(named, resource(p.value))
		}
	}
	return named
}

// repeated returns a parameter that AWS might read differently from the guard, or "".
func (r request) repeated() string {
	seen := map[string]bool{}
	for _, p := range r.params() {
		folded := strings.ToLower(p.name)
		if seen[folded] || len(r.Values[p.name]) != 1 {
			return cmp.Or(p.name, "with no name")
		}
		seen[folded] = true
	}
	return ""
}

// addTag adds the run's tag to a create, unless the caller did.
func (r request) addTag(value string) {
	if slices.ContainsFunc(r.params(), func(p param) bool { return p.path == "tags.key" && p.value == tagKey }) {
		return
	}
	for i := 1; ; i++ {
		member := "Tags.member." + strconv.Itoa(i)
		if !r.Has(member + ".Key") {
			r.Del("Tags") // how the SDK sends an empty list
			r.Set(member+".Key", tagKey)
			r.Set(member+".Value", value)
			return
		}
	}
}

// makeInternal keeps a new load balancer off the internet. A gateway load balancer takes no scheme.
func (r request) makeInternal() {
	maps.DeleteFunc(r.Values, func(name string, _ []string) bool { return strings.EqualFold(name, "Scheme") })
	if r.Get("Type") != "gateway" {
		r.Set("Scheme", "internal")
	}
}
