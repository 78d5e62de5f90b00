package wire

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// route recognizes the requests of one operation in a REST protocol.
type route struct {
	*model.Operation
	path *regexp.Regexp
	// labels names the groups of path.
	labels []string
	// literals counts the segments of the path that are not labels.
	literals int
	// query is what the URI itself fixes, such as ?tagging.
	query url.Values
}

// routesOf puts first the operation that wins when a request fits several equally well.
func routesOf(service *model.Service) []*route {
	var routes []*route
	for _, operation := range service.Operations {
		routes = append(routes, newRoute(operation))
	}
	slices.SortFunc(routes, func(a, b *route) int {
		return cmp.Or(count(a.Deprecated)-count(b.Deprecated), len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name))
	})
	return routes
}

func newRoute(operation *model.Operation) *route {
	path, query, _ := strings.Cut(uriByMemberNames(operation), "?")
	r := &route{Operation: operation}
	r.query, _ = url.ParseQuery(query) // models have only well-formed ones
	pattern := "^"
	for _, segment := range strings.FieldsFunc(path, func(c rune) bool { return c == '/' }) {
		switch {
		case strings.HasSuffix(segment, "+}"):
			pattern += "/(.+)"
		case strings.HasSuffix(segment, "}"):
			pattern += "/([^/]+)"
		default:
			pattern += "/" + regexp.QuoteMeta(segment)
			r.literals++
			continue
		}
		r.labels = append(r.labels, strings.Trim(segment, "{+}"))
	}
	r.path = regexp.MustCompile(pattern + "/?$")
	return r
}

// findRoute returns the route that fits a request best, or nil.
func findRoute(routes []*route, request *http.Request) *route {
	path, query := request.URL.EscapedPath(), request.URL.Query()
	var best *route
	var bestScore []int
	for _, r := range routes {
		if r.HTTP.Method != request.Method || !r.matches(path, query) {
			continue
		}
		score := r.score(query, request.Header)
		if best == nil || slices.Compare(score, bestScore) > 0 {
			best, bestScore = r, score
		}
	}
	return best
}

func (r *route) matches(path string, query url.Values) bool {
	for name := range r.query {
		if !query.Has(name) || r.query.Get(name) != "" && r.query.Get(name) != query.Get(name) {
			return false
		}
	}
	return r.path.MatchString(path)
}

// score ranks the routes that match. Some of S3's differ only in a parameter or a header.
func (r *route) score(query url.Values, header http.Header) []int {
	var missing, required, optional int
	for name, member := range r.Input.Shape.Members {
		isRequired := slices.Contains(r.Input.Shape.Required, name)
		switch {
		case member.Location == model.InQuery && !isRequired:
			optional += count(query.Has(wireName(name, member)))
		case member.Location == model.InQuery:
			required++
			missing += count(!query.Has(wireName(name, member)))
		case member.Location == model.InHeader && isRequired:
			required++
			missing += count(header.Get(wireName(name, member)) == "")
		}
	}
	return []int{count(query.Get(operationHint) == r.Name), r.literals, len(r.query), -missing, required, optional}
}

// operationHint is a parameter in which the SDK names some of S3's operations.
const operationHint = "x-id"

// readURL adds the members in a request's path and query to input. It returns the parameters
// that it cannot place.
func (r *route) readURL(address *url.URL, input document.Object) url.Values {
	unread := address.Query()
	unread.Del(operationHint)
	for name := range r.query {
		unread.Del(name)
	}
	members := r.Input.Shape.Members
	for i, escaped := range r.path.FindStringSubmatch(address.EscapedPath())[1:] {
		text, _ := url.PathUnescape(escaped) // EscapedPath is well-formed
		label := url.Values{r.labels[i]: {text}}
		put(input, r.labels[i], takeScalar(label, r.labels[i], members[r.labels[i]]))
		if len(label) > 0 {
			unread.Add(r.labels[i], text)
		}
	}
	var catchAll string
	for name, member := range members {
		switch {
		case member.Location != model.InQuery:
		case member.Shape.Type == model.Map:
			catchAll = name
		default:
			put(input, name, takeParameter(unread, wireName(name, member), member))
		}
	}
	if catchAll != "" && len(unread) > 0 {
		rest := document.Object{}
		for name := range unread {
			put(rest, name, takeParameter(unread, name, members[catchAll].Shape.Value))
		}
		input[catchAll] = rest
	}
	return unread
}

// takeParameter is takeScalar for a query, in which a list is a repeated parameter.
func takeParameter(unread url.Values, name string, member *model.Member) any {
	if member.Shape.Type != model.List || !unread.Has(name) {
		return takeScalar(unread, name, member)
	}
	var items []any
	for _, text := range unread[name] {
		item, err := parseScalar(member.Shape.Item, text)
		if err != nil {
			return nil
		}
		items = append(items, item)
	}
	unread.Del(name)
	return items
}

func put(object document.Object, name string, value any) {
	if value != nil {
		object[name] = value
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
