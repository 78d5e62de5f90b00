package store

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// generator makes inputs that fit the models.
type generator struct{ *rand.Rand }

func (g generator) value(shape *model.Shape, depth int) any {
	least := 0.0
	if shape.Min != nil {
		least = *shape.Min
	}
	switch {
	case shape.Document:
		return document.Object{"any": float64(g.IntN(100))}
	case shape.Type == model.Structure:
		object := document.Object{}
		for _, member := range shape.Fields() {
			// A form cannot hold an empty structure.
			if slices.Contains(shape.Required, member) || len(object) == 0 && depth < 8 || depth < 2 && !shape.Union && g.IntN(3) == 0 {
				object[member] = g.value(shape.Field(member), depth+1)
			}
		}
		return object
	case shape.Type == model.List:
		var items []any
		for range max(1, int(least)) {
			items = append(items, g.value(shape.Element(), depth+1))
		}
		return items
	case shape.Type == model.Map:
		return document.Object{g.text(shape.Key.Shape): g.value(shape.Element(), depth+1)}
	case shape.Type == model.Boolean:
		return g.IntN(2) == 0
	case shape.Type == model.Timestamp:
		return "2024-02-03T04:05:06Z"
	case shape.Type == model.Blob:
		return base64.StdEncoding.EncodeToString([]byte(strings.Repeat("b", int(least)+1)))
	case shape.Type == model.String:
		return g.text(shape)
	case shape.Max != nil && *shape.Max < least+10:
		return *shape.Max
	default:
		return float64(int(least) + 1 + g.IntN(9))
	}
}

func (g generator) text(shape *model.Shape) string {
	if len(shape.Enum) > 0 {
		return shape.Enum[g.IntN(len(shape.Enum))]
	}
	text := fmt.Sprintf("t%09d", g.IntN(1e9))
	for shape.Min != nil && float64(len(text)) < *shape.Min {
		text += text
	}
	if !shape.Fits(text) {
		return shape.Example(g.Uint64())
	}
	return text
}

// life takes one resource through the operations that are named after it. It knows nothing of how the store matches names:
// it expects only that a member which has the same name and shape in a write and in the read comes back as it was written.
type life struct {
	generator
	t       *testing.T
	service *model.Service
	client  *wire.Client
	noun    string
	// known has the texts of the creation's input and reply, by their members' names in lower case.
	known map[string]any
}

// errUntestable is for a noun whose inputs cannot be made up by names alone.
var errUntestable = errors.New("untestable")

func (l *life) call(action string, input document.Object) (document.Object, error) {
	if l.service.Operations[action].Input.Shape.Check(input) != nil && strings.HasPrefix(action, "Create") {
		return nil, errUntestable
	}
	return l.client.Call(l.t.Context(), action, input)
}

// naming returns an input that has only what names the resource.
func (l *life) naming(action string) (document.Object, error) {
	input, shape := document.Object{}, l.service.Operations[action].Input.Shape
	for _, member := range shape.Required {
		if input[member] = l.known[strings.ToLower(member)]; input[member] == nil || shape.Field(member).Type != model.String {
			return nil, errUntestable
		}
	}
	if len(input) == 0 {
		return nil, errUntestable
	}
	return input, nil
}

func (l *life) expectShown(read, write string, written document.Object) error {
	input, err := l.naming(read)
	if err != nil {
		return err
	}
	reply, err := l.call(read, input)
	if err != nil {
		return fmt.Errorf("%s after %s: %w", read, write, err)
	}
	shape := l.service.Operations[read].Output.Shape
	if wrapper, inner := shape.Find(l.noun); inner != nil && inner.Type == model.Structure && len(shape.Members) == 1 && written[wrapper] == nil {
		shape = inner
		reply, _ = reply[wrapper].(document.Object)
	}
	for member, value := range written {
		described := l.service.Operations[write].Input.Shape.Members[member]
		isOwnRule := isNoise(member, l.service.Operations[write].Input.Shape) || wordsOf(member).has("tag") || described.Shape.EncodedJSON || strings.EqualFold(member, attributes)
		if shape.Field(member) == described.Shape && !isOwnRule && !document.ValueOf(value).Within(document.ValueOf(reply[member])) {
			return fmt.Errorf("%s had %s=%s, and %s shows %s", write, member, document.Text(value), read, document.Text(reply[member]))
		}
	}
	return nil
}

func (l *life) run(read string) error {
	create, update, remove := "Create"+l.noun, "Update"+l.noun, "Delete"+l.noun
	input := l.value(l.service.Operations[create].Input.Shape, 0).(document.Object)
	reply, err := l.call(create, input)
	if err != nil {
		return fmt.Errorf("%s: %w", create, err)
	}
	l.known = map[string]any{}
	for _, leaf := range document.Leaves(reply, input) {
		if key := strings.ToLower(leaf.Key()); strings.Count(leaf.Path, ".") == 1 || l.known[key] == nil && strings.EqualFold(leaf.Path, "."+l.noun+"."+key) {
			l.known[key] = leaf.Text
		}
	}
	if err := l.expectShown(read, create, input); err != nil {
		return err
	}
	naming, _ := l.naming(read)

	if operation := l.service.Operations[update]; operation != nil {
		changes := l.value(operation.Input.Shape, 0).(document.Object)
		for member := range changes {
			if known := l.known[strings.ToLower(member)]; idWords.has(wordsOf(member).last()) || naming[member] != nil {
				if changes[member] = known; known == nil || operation.Input.Shape.Field(member).Type != model.String {
					delete(changes, member)
				}
			}
		}
		if document.ValueOf(naming).Within(document.ValueOf(changes)) && operation.Input.Shape.Check(changes) == nil {
			if _, err := l.call(update, changes); err != nil {
				return fmt.Errorf("%s: %w", update, err)
			}
			if err := l.expectShown(read, update, changes); err != nil {
				return err
			}
		}
	}

	removal, err := l.naming(remove)
	if err != nil {
		return err
	}
	if _, err := l.call(remove, removal); err != nil {
		return fmt.Errorf("%s: %w", remove, err)
	}
	if _, err = l.call(read, naming); err == nil {
		return fmt.Errorf("%s still finds it after %s", read, remove)
	}
	if code := cloud.Code(err); code != cloud.NotImplemented && !slices.ContainsFunc(l.service.Operations[read].Errors, func(name string) bool {
		return name == code || l.service.Errors[name].Code == code
	}) {
		return fmt.Errorf("%s after %s gives an error that its model lacks: %w", read, remove, err)
	}
	return nil
}

func TestEveryNounOfEveryModelIsCreatedReadUpdatedAndDeleted(t *testing.T) {
	const seeds, leastLives = 2, 500
	lives := 0
	for _, name := range model.Names() {
		codec := wire.MustLoad(name)
		service := codec.Service()
		if !Serves(service) {
			continue
		}
		client := codec.Client(cloud.DirectConfig(New(codec, Rules{})))
		for _, action := range slices.Sorted(maps.Keys(service.Operations)) {
			noun, isCreation := strings.CutPrefix(action, "Create")
			read := slices.IndexFunc([]string{"Describe", "Get"}, func(verb string) bool { return service.Operations[verb+noun] != nil })
			if !isCreation || read < 0 || service.Operations["Delete"+noun] == nil || noun == "Tags" {
				continue
			}
			for seed := range uint64(seeds) {
				l := life{generator: generator{rand.New(rand.NewPCG(seed, 0))}, t: t, service: service, client: client, noun: noun}
				switch err := l.run([]string{"Describe", "Get"}[read] + noun); {
				case err == nil:
					lives++
				case !errors.Is(err, errUntestable) && !errors.Is(err, wire.ErrBadInput):
					t.Errorf("%s, seed %d: %v", name, seed, err)
				}
			}
		}
	}
	if lives < leastLives {
		t.Errorf("%d resources went through their whole life; want at least %d", lives, leastLives)
	}
}

// Whatever the store makes of an operation, it answers in the protocol, and with no error that would blame the caller for a good input.
func TestEveryOperationGetsAnAnswer(t *testing.T) {
	for _, name := range model.Names() {
		codec := wire.MustLoad(name)
		if !Serves(codec.Service()) {
			continue
		}
		client := codec.Client(cloud.DirectConfig(New(codec, Rules{})))
		for _, action := range slices.Sorted(maps.Keys(codec.Service().Operations)) {
			// One seed for all gives the operations of a noun the same ids, often enough.
			shape := codec.Service().Operations[action].Input.Shape
			input := generator{rand.New(rand.NewPCG(1, 0))}.value(shape, 1).(document.Object)
			_, err := client.Call(t.Context(), action, input)
			if err != nil && !errors.Is(err, wire.ErrBadInput) && (cloud.Code(err) == "" || strings.Contains(err.Error(), "encoding the reply")) {
				t.Errorf("%s's %s: %v", name, action, err)
			}
		}
	}
}
