// Package store is a stand-in for any AWS service, in the tester's own process. It keeps what a call writes, and shows it
// in each reply that has a member of a like name. All that it knows comes from the service's model and from a few Rules.
//
// The names of a service's operations give its nouns, such as Table, and say what each operation does to one (catalog.go).
// A resource is the fields that were written to it (resource.go), whatever call wrote them (crud.go, parts.go, tags.go).
// A reply is the output's shape, filled from those fields (render.go) by their names (names.go).
//
// What it cannot derive gets the error NotImplemented, which blames the stand-in and never the controller.
package store

import (
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Serves reports whether the store speaks a service's protocol.
func Serves(service *model.Service) bool {
	return !slices.Contains([]model.Protocol{model.EC2, model.RESTXML}, service.Metadata.Protocols[0])
}

// Store answers the calls to any service. It does not check their signatures.
type Store struct {
	codec *wire.Codec
	rules Rules

	// mu lets one call through at a time.
	mu       sync.Mutex
	services map[string]*service
}

// New returns an empty store. Codec is that of the service under test, and rules add to the built-in ones.
func New(codec *wire.Codec, rules Rules) *Store {
	return &Store{codec: codec, rules: rules, services: map[string]*service{}}
}

func (s *Store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, refusal := wire.ReadBody(w, r)
	request := s.codec.For(r).DecodeRequest(r, body)
	if refusal != nil {
		request.ErrorReply(refusal).Send(w)
		return
	}
	reply, err := s.answer(request)
	if err != nil {
		refusal, isRefusal := errors.AsType[*wire.Error](err)
		if !isRefusal {
			refusal = cloud.Lacks("the store cannot answer %s: %v", request.Action, err)
		}
		reply = request.ErrorReply(refusal)
	}
	reply.Send(w)
}

// answer returns a *wire.Error for a call that AWS would refuse, and any other error for one that the store cannot answer.
func (s *Store) answer(request *wire.Request) (wire.Reply, error) {
	switch {
	case request.Action == cloud.IdentityAction:
		return cloud.IdentityReply(), nil
	case !Serves(request.Service()):
		return wire.Reply{}, errors.New("it does not speak " + string(request.Service().Metadata.Protocols[0]))
	case request.Err != nil:
		return wire.Reply{}, request.Err
	}
	output, err := s.call(request.Service(), request.Action, request.Input)
	if err != nil {
		return wire.Reply{}, err
	}
	return request.Reply(output)
}

func (s *Store) call(described *model.Service, action string, input document.Object) (document.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.services[described.Name] == nil {
		s.services[described.Name] = newService(described, s.rules.of(described.Name))
	}
	return s.services[described.Name].call(action, input)
}

// service is one service's nouns, and the resources that exist.
type service struct {
	*model.Service
	nouns      []*noun
	operations map[string]*operation
	// resources are in the order of their creation.
	resources []*resource
	// madeUp has the ids and tokens that the store has chosen.
	madeUp map[string]bool
}

// call is an operation with its input.
type call struct {
	*service
	op    *operation
	input document.Object
}

func (s *service) call(action string, input document.Object) (document.Object, error) {
	c := call{s, s.operations[action], input}
	if c.op.perform == nil {
		return nil, errors.New("neither its name nor its input says what it does")
	}
	if err := c.validate(); err != nil {
		return nil, c.invalid("%v", err)
	}
	if readVerbs.has(c.op.verb) {
		return c.op.perform(c)
	}
	return c.write()
}

// validate lets pass what the store has made up itself, since a pattern can ask for more than a model tells.
func (c call) validate() error {
	shape := *c.op.Input.Shape
	isForeign := func(text string) bool { return !c.madeUp[text] }
	shape.Members = map[string]*model.Member{}
	for name, member := range c.op.Input.Shape.Members {
		isToken := c.op.Pages != nil && name == c.op.Pages.InputToken
		if texts := textsIn(c.input[name]); !isToken && (len(texts) == 0 || slices.ContainsFunc(texts, isForeign)) {
			shape.Members[name] = member
		}
	}
	return shape.Check(c.input)
}

// textsIn returns a text, or those in a list.
func textsIn(value any) (texts []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}
