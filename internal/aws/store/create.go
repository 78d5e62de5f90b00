package store

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

func (c call) create() (document.Object, error) {
	r := c.newResource(c.op.noun)
	i := slices.IndexFunc(c.resources, func(other *resource) bool {
		return other.noun == r.noun && (r.token != "" && other.token == r.token || r.identity != "" && other.identity == r.identity)
	})
	if i < 0 {
		c.addIDs(r)
		c.resources = append(c.resources, r)
		c.addVersion(r)
		return c.show(r), nil
	}
	existing := c.resources[i]
	isRepeat := document.ValueOf(r.fields.object()).Within(document.ValueOf(existing.fields.object()))
	switch {
	case c.op.verb == "Put" && !c.lacksOverwrite():
		existing.replaceFields(r.fields)
	case r.token != "" && r.token == existing.token:
	case !c.op.isRepeatable() || !isRepeat && c.op.errorNamed(existsWords...) != "":
		return nil, c.exists(r.noun)
	}
	return c.show(existing), nil
}

// lacksOverwrite reports whether a Put has a flag that allows it to replace a resource, and that is not set.
func (c call) lacksOverwrite() bool {
	flag, shape := c.op.Input.Shape.Find("Overwrite")
	return shape != nil && c.input[flag] != true
}

func (op *operation) isRepeatable() bool { return op.Repeatable || op.rule.repeatable }

// replaceFields keeps only the resource's ids, and what other operations have written.
func (r *resource) replaceFields(with fields) {
	r.fields = r.fields.where(func(f *field) bool { return f.name.isOwnID() || r.noun.written.get(f.name.exact) == nil })
	for _, f := range with {
		r.fields.set(f)
	}
}

// newResource returns what the call would create, without the ids that are made up for it.
func (c call) newResource(n *noun) *resource {
	r := emptyResource(n)
	r.merge(c.given(n), nil)
	for member, described := range c.op.Input.Shape.Members {
		if described.IdempotencyToken {
			r.token, _ = c.input[member].(string)
		}
	}
	c.op.rule.fillIn(r)
	for _, defaults := range []document.Object{c.op.Defaults, n.published.Defaults} {
		for member, value := range defaults {
			if f := n.written.get(n.nameOf(member, model.Anything).exact); f != nil && f.shape.Check(value) == nil {
				r.fields.add(f.with(f.shape, value))
			}
		}
	}
	for _, key := range r.keys() {
		if owner := c.nounOf(key.member); owner != nil && owner != n {
			r.parent = cmp.Or(c.called(owner, key.text()), r.parent)
		}
	}
	r.identity = c.identityOf(r)
	return r
}

// keys returns the fields that a read needs besides the resource's own ids.
func (r *resource) keys() fields {
	return r.fields.where(func(f *field) bool { return !f.name.isOwnID() && r.noun.keys.get(f.name.exact) != nil })
}

// label returns the name that the resource's creator has given it, or "".
func (r *resource) label() string {
	return cmp.Or(r.fields.get("name").text(), r.fields.get("identifier").text(), r.fields.get("id").text())
}

// identityOf takes a name to be unique if reads go by it, or if the creation can fail or be repeated for that reason.
func (c call) identityOf(r *resource) string {
	var own, others []string
	hasOwnKey := false
	for _, key := range r.noun.keys.where(func(key *field) bool { return key.name.isOwnID() }) {
		if hasOwnKey = true; r.fields.get(key.name.exact) != nil {
			own = append(own, document.Text(r.fields.get(key.name.exact).value))
		}
	}
	for _, f := range slices.Concat(r.keys(), r.fields.where(func(f *field) bool { return f.required && wordsOf(f.member).has("parent") })) {
		others = append(others, f.text())
	}
	switch {
	case len(c.op.rule.unique) > 0:
		for _, member := range c.op.rule.unique {
			own = append(own, document.Text(c.input[member]))
		}
	case len(own) > 0, !hasOwnKey && len(others) > 0:
	case r.label() == "" || c.op.verb != "Put" && !c.op.isRepeatable() && c.op.errorNamed(existsWords...) == "":
		return ""
	default:
		own = []string{r.label()}
	}
	return strings.Join(append(own, others...), "\n") + "\n"
}

// addIDs makes up the ids that the noun has, and that nobody gave.
func (c call) addIDs(r *resource) {
	for _, exact := range []string{"id", "identifier"} {
		if shown := r.noun.known.get(exact); shown != nil && shown.shape.Type == model.String {
			c.makeUp(r, shown)
		}
	}
	if r.fields.get("arn") == nil {
		arn := c.newARN(r)
		c.madeUp[arn] = true
		r.fields.add(&field{name: r.noun.nameOf("Arn", model.Anything), member: "Arn", shape: model.Anything, value: arn})
	}
	if key := r.noun.keys.get("url"); key != nil {
		host := strings.ReplaceAll(c.Metadata.Host, "{region}", cloud.StandInRegion)
		r.fields.add(key.with(key.shape, "https://"+host+"/"+cloud.StandInAccount+"/"+r.path()))
	}
}

// path ends the resource's ARN.
func (r *resource) path() string {
	if id := r.fields.get("id").text(); r.identity == "" || r.noun.keys.get("id") != nil && id != "" {
		return cmp.Or(id, string(uuid.NewUUID()))
	}
	var parts []string
	for _, f := range r.keys() {
		parts = append(parts, f.text()[strings.LastIndexAny(f.text(), ":/")+1:])
	}
	if r.label() != "" || len(parts) == 0 {
		parts = append(parts, cmp.Or(r.label(), string(uuid.NewUUID())))
	}
	return strings.Join(parts, "/")
}

// newARN takes the first of the usual forms that fits the model's pattern, if it has one.
func (c call) newARN(r *resource) string {
	title, path := r.noun.title, r.path()
	var forms []string
	for _, sort := range []string{strings.ToLower(title), strings.Join(model.Words(title), "-"), strings.ToLower(title[:1]) + title[1:]} {
		for _, separator := range []string{"/", ":"} {
			forms = append(forms, fmt.Sprintf("arn:aws:%s:%s:%s:%s%s%s", c.Metadata.SigningName, cloud.StandInRegion, cloud.StandInAccount, sort, separator, path))
		}
	}
	shape := model.Anything
	if shown := r.noun.known.get("arn"); shown != nil {
		shape = shown.shape
	}
	return forms[max(0, slices.IndexFunc(forms, shape.Fits))]
}

// makeUp gives the resource a text for a member, unless it has one, and returns it.
func (s *service) makeUp(r *resource, member *field) string {
	if r.fields.get(member.name.exact) == nil {
		text := newID(member.shape)
		s.madeUp[text] = true
		r.fields.add(member.with(member.shape, text))
	}
	return r.fields.get(member.name.exact).text()
}

func newID(shape *model.Shape) string {
	id := string(uuid.NewUUID())
	if shape.Fits(id) {
		return id
	}
	return cmp.Or(shape.Example(rand.Uint64()), id[:10])
}

// addVersion is for a noun that keeps its content in versions, of which one is the default. Its creation makes the first.
func (c call) addVersion(r *resource) {
	if versions := c.nounNamed(append(slices.Clone(r.noun.words), "version")); versions != nil && r.noun.known.get(defaultVersion) != nil {
		first := emptyResource(versions)
		first.parent = r
		first.fields = r.fields.where(func(f *field) bool { return !f.name.isOwnID() })
		for _, key := range versions.keys.where(func(key *field) bool { return !key.name.isOwnID() }) {
			first.fields.set(key.with(key.shape, r.fields.get(key.name.idWord).text()))
		}
		c.addIDs(first)
		c.resources = append(c.resources, first)
		r = first
	} else if asked := r.fields.get("setasdefault"); asked == nil || asked.value != true || r.parent == nil {
		return
	}
	if shown := r.parent.noun.known.get(defaultVersion); shown != nil {
		r.parent.fields.set(shown.with(shown.shape, r.fields.get("id").text()))
	}
}

// defaultVersion is the exact name of the member that has the id of that version.
const defaultVersion = "defaultversionid"
