package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// This file has all that the store shows without its having been written.

// implied returns the value of a member that every resource has, such as its state or the time of its creation, or else nil.
func (v view) implied(member string, shape *model.Shape) any {
	r, all := v.resource, wordsOf(member)
	own := r.noun.nameOf(member, shape)
	isTime := shape.Type == model.Timestamp || shape.Type == model.Long && all.has("date", "time", "at")
	switch {
	case shape.Type == model.String && all.has("status", "state") && (all.last() == "status" || all.last() == "state" || all.last() == "code"):
		return v.state(member, shape)
	case offState(shape) != "":
		return v.flagAsState(member, shape)
	case v.level == nested:
		return nil
	case r.parent != nil && v.nounOf(member) == r.parent.noun && r.parent.fields.get(own.idWord) != nil:
		return r.parent.fields.get(own.idWord).value
	case isTime && all.has("create", "created", "creation", "update", "updated", "modified"):
		return r.time(shape)
	case own.exact == "isdefaultversion" && r.parent != nil:
		return r.parent.fields.get(defaultVersion).text() == r.fields.get("id").text()
	case shape.Type != model.String:
		return nil
	case v.level == whole && own.exact == "version" && r.noun.written.get(own.exact) == nil && shape.Fits("1"):
		return "1"
	case isAccount(all, shape):
		return cloud.StandInAccount
	case r.noun.isAskedBack(own):
		return v.makeUp(r, &field{name: own, member: member, shape: shape})
	default:
		return nil
	}
}

func (r *resource) time(shape *model.Shape) any {
	if shape.Type == model.Timestamp {
		return r.created.UTC().Format(time.RFC3339Nano)
	}
	return float64(r.created.UnixMilli())
}

func isAccount(member words, shape *model.Shape) bool {
	hasTwelveDigits := shape.Fits(cloud.StandInAccount) && !shape.Fits("12345678901")
	return member.has("owner", "registry") && (hasTwelveDigits || member.endsWith(words{"account", "id"}))
}

// isAskedBack reports whether an update wants a member that only a reply can give, such as a token against lost updates.
func (n *noun) isAskedBack(member name) bool {
	return n.written.get(member.exact) == nil && slices.ContainsFunc(n.with(updates, deletes), func(op *operation) bool {
		return slices.ContainsFunc(op.Input.Shape.Required, func(required string) bool {
			return n.nameOf(required, op.Input.Shape.Field(required)) == member
		})
	})
}

func isState(member name) bool {
	return slices.Contains([]string{"status", "state", "statuscode", "lifecyclestate"}, member.exact)
}

// state follows a flag where the member can say ENABLED and DISABLED, and otherwise says that all is ready.
func (v view) state(member string, shape *model.Shape) any {
	n := v.resource.noun
	own, off := n.nameOf(member, shape), offState(shape)
	if state := v.flagAsState(member, shape); state != nil {
		return state
	}
	awaited := v.awaited(member)
	switch {
	case v.level == part && off != "":
		return off
	case v.level == whole && (n.written.get(own.exact) != nil || !isState(own) && awaited == ""):
		return nil
	case v.level == nested && (v.from.Members[member] != nil || len(shape.Enum) == 0):
		return nil
	case v.level == whole && awaited != "":
		return awaited
	case len(shape.Enum) > 0:
		return readyIn(shape)
	case v.level == whole:
		return "ACTIVE"
	default:
		return nil
	}
}

// flagAsState returns nil unless an enum can say that something is disabled, and a flag about the same thing is set.
func (v view) flagAsState(member string, shape *model.Shape) any {
	switch flag, isSet := v.flag(member); {
	case !isSet || offState(shape) == "":
		return nil
	case flag:
		return readyIn(shape)
	default:
		return offState(shape)
	}
}

// flag returns the flag that a state is about, as Enabled or InsightsAction is what InsightsStatus is about.
func (v view) flag(state string) (flag, isSet bool) {
	about := wordsOf(state).withoutPhrase(v.resource.noun.words).without("status", "state")
	for _, f := range v.fields {
		own := wordsOf(f.member).withoutPhrase(v.resource.noun.words)
		rest := own.without("enabled", "enable", "action")
		if flag, isFlag := flagIn(document.Text(f.value)); isFlag && len(rest) < len(own) && (len(rest) == 0 && wordsOf(state).has("status", "state") || rest.set() == about.set()) {
			return flag, true
		}
	}
	return false, false
}

func flagIn(text string) (flag, isFlag bool) {
	text = strings.TrimSuffix(strings.ToLower(text), "d")
	return text == "true" || text == "enable", slices.Contains([]string{"true", "false", "enable", "disable"}, text)
}

// offState returns the value of an enum that says that something is disabled, or "".
func offState(shape *model.Shape) string { return choiceIn(shape, "disabled") }

// readyIn returns nil if an enum has no value that says that something is ready.
func readyIn(shape *model.Shape) any {
	ready := choiceIn(shape, "active", "available", "enabled", "ready", "inservice", "insync", "created", "running", "deployed", "succeeded",
		"successful", "completed", "complete", "issued", "associated", "healthy", "ok")
	if ready == "" {
		return nil
	}
	return ready
}

func choiceIn(shape *model.Shape, wanted ...string) string {
	for _, word := range wanted {
		for _, choice := range shape.Enum {
			if strings.Join(model.Words(choice), "") == word {
				return choice
			}
		}
	}
	return ""
}

// awaited returns the value of a member that one of botocore's waiters takes for a ready resource, or "".
func (v view) awaited(member string) string {
	for _, title := range slices.Sorted(maps.Keys(v.Waiters)) {
		waiter := v.Waiters[title]
		if op := v.operations[waiter.Operation]; op == nil || op.noun != v.resource.noun || wordsOf(title).has("deleted", "not", "stopped", "terminated", "inactive") {
			continue
		}
		for _, state := range waiter.Success {
			if path, value, _ := strings.Cut(state, "="); document.LastKey(path) == member {
				return value
			}
		}
	}
	return ""
}

// required returns the least that a member can have.
func (v view) required(member string, shape *model.Shape, depth int) any {
	switch {
	case shape.Document || shape.Type == model.Map:
		return document.Object{}
	case shape.Type == model.Structure:
		return view{call: v.call, resource: v.resource}.structure(shape, depth+1)
	case shape.Type == model.List:
		return []any{}
	case shape.Type == model.Boolean:
		return false
	case shape.Type == model.Timestamp:
		return v.resource.time(shape)
	case shape.JSONType() != model.JSONString:
		return *cmp.Or(shape.Min, new(0.0))
	case len(shape.Enum) > 0:
		return cmp.Or(readyIn(shape), any(shape.Enum[0]))
	}
	own := v.resource.noun.nameOf(member, shape)
	if v.level == whole && shape.Type == model.String && v.resource.noun.written.get(own.exact) == nil && (own.idWord != "" || wordsOf(member).last() == "token") {
		return v.makeUp(v.resource, &field{name: own, member: member, shape: shape})
	}
	return ""
}

// unsetFlags shows a structure that was sent with no members. The SDK leaves out some flags that are false, so that is what it stood for.
func unsetFlags(shape *model.Shape) document.Object {
	flags := document.Object{}
	for member, described := range shape.Members {
		if described.Shape.Type == model.Boolean && !shape.Union {
			flags[member] = false
		}
	}
	return flags
}
