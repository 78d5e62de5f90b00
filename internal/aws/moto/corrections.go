package moto

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Corrections make moto more like AWS. The zero value has none.
type Corrections struct {
	// environment holds moto's own settings, as NAME=VALUE.
	environment []string
	replies     []correction
}

// correction changes the replies to some operations.
type correction struct {
	service string
	actions []string
	// code is the error that it applies to, or "" for a success.
	code string
	// With find, text replaces each match. Without, it is the body of a successful reply.
	find *regexp.Regexp
	text string
	// echo is a member of the input that AWS repeats in its reply.
	echo string
}

// Read adds the corrections in a file, if it exists. docs/stand-ins.md gives the format.
// Shown is what errors call the file.
func (c *Corrections) Read(fsys fs.FS, path, shown string) error {
	if _, err := fs.Stat(fsys, path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	documents, err := yamltree.Read(fsys, path, shown)
	r := yamltree.Reader{Err: err}
	for _, document := range documents {
		r.Version(document, 1)
		r.Keys(document, "formatVersion", "service", "environment", "replies")
		service := readService(&r, r.Need(document, "service"))
		c.environment = append(c.environment, readEnvironment(&r, document.Get("environment"))...)
		for _, n := range document.Get("replies").OneOrMany() {
			if r.Err == nil {
				c.replies = append(c.replies, readCorrection(&r, n, service))
			}
		}
	}
	return r.Err
}

func readEnvironment(r *yamltree.Reader, n *yamltree.Node) []string {
	var variables []string
	for _, entry := range r.Entries(n) {
		if !strings.HasPrefix(entry.Key.Text, "MOTO_") {
			r.Fail(entry.Key.Errorf("%q is not one of moto's settings, which start with MOTO_", entry.Key.Text))
		}
		variables = append(variables, entry.Key.Text+"="+r.Text(entry.Value))
	}
	return variables
}

func readService(r *yamltree.Reader, n *yamltree.Node) *model.Service {
	service, err := model.Load(r.Text(n))
	if err != nil && n != nil {
		r.Fail(n.Unknown("service", model.Names()))
	}
	return service
}

func readCorrection(r *yamltree.Reader, n *yamltree.Node, service *model.Service) correction {
	r.Keys(n, "calls", "error", "reply", "find", "replace", "echo")
	c := correction{service: service.Name, code: r.Text(n.Get("error"))}
	calls := r.Need(n, "calls").OneOrMany()
	if len(calls) == 0 {
		r.Fail(n.Errorf("calls needs at least one operation"))
	}
	for _, call := range calls {
		c.actions = append(c.actions, r.Text(call))
		if service.Operations[call.Text] == nil {
			r.Fail(call.Unknown(service.Name+" operation", slices.Collect(maps.Keys(service.Operations))))
		}
	}
	if r.Err != nil {
		return c
	}
	reply, find, replace, echo := n.Get("reply"), n.Get("find"), n.Get("replace"), n.Get("echo")
	switch {
	case echo != nil && reply == nil && find == nil && replace == nil:
		c.echo = readEcho(r, echo, service, c.actions)
	case reply != nil && find == nil && replace == nil && echo == nil:
		c.text = r.Text(reply)
	case find != nil && reply == nil && echo == nil:
		c.text = r.Text(r.Need(n, "replace"))
		var err error
		c.find, err = regexp.Compile(r.Text(find))
		if err != nil {
			r.Fail(find.Errorf("%w", err))
		}
	default:
		r.Fail(n.Errorf("give either reply, or find and replace, or echo"))
	}
	return c
}

// readEcho checks that each of the actions takes the member that n names.
func readEcho(r *yamltree.Reader, n *yamltree.Node, service *model.Service, actions []string) string {
	name := r.Text(n)
	if service.Metadata.Protocols[0] != model.Query {
		r.Fail(n.Errorf("echo is only for services that speak the Query protocol"))
	}
	for _, action := range actions {
		members := service.Operations[action].Input.Shape.Members
		if members[name] == nil {
			r.Fail(n.Unknown("member of "+action+"'s input", slices.Collect(maps.Keys(members))))
		}
	}
	return name
}

// Apply passes a reply through each correction that fits, in order.
func (c Corrections) Apply(call *wire.Request, reply wire.Reply) wire.Reply {
	for _, each := range c.replies {
		switch {
		case !each.fits(call, reply):
		case each.echo != "":
			end := []byte("</" + call.Action + "Result>")
			reply.Body = bytes.Replace(reply.Body, end, append(wire.QueryElement(each.echo, call.Input[each.echo]), end...), 1)
		case each.find != nil:
			reply.Body = each.find.ReplaceAll(reply.Body, []byte(each.text))
		default:
			reply = wire.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": reply.Header["Content-Type"]}, Body: []byte(each.text)}
		}
	}
	return reply
}

// echoes reports whether Apply needs the call's input, which is otherwise not worth decoding.
func (c Corrections) echoes(call *wire.Request) bool {
	return slices.ContainsFunc(c.replies, func(each correction) bool { return each.echo != "" && slices.Contains(each.actions, call.Action) })
}

func (c correction) fits(call *wire.Request, reply wire.Reply) bool {
	if c.service != call.Service().Name || !slices.Contains(c.actions, call.Action) {
		return false
	}
	if !reply.Failed() {
		return c.code == ""
	}
	return c.code == call.DecodeError(reply).Code
}
