package ack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Fill adds what is published about each kind: in the generator.yaml of the controller whose source is in dir,
// and in the service's model. It must be called before the kinds are shared.
func (kinds Kinds) Fill(service *model.Service, dir string) error {
	config, err := readGenerator(dir)
	if err != nil {
		return err
	}
	for _, kind := range kinds {
		f := filler{kind, service, config, config.resource(kind.Name), service.ResourceTypes[strings.ToLower(kind.Name)]}
		f.addOperations()
		f.addErrors()
		f.addStates()
		f.addReferences()
		f.addIDs(kinds)
		f.addCreateOnly()
		f.addWriteOnly()
		f.addSecrets()
		f.addDocuments()
		f.Add(LateInitialized, FromGenerator, f.marked(func(field fieldConfig) bool { return field.LateInitialize != nil })...)
		f.Add(Unordered, FromCloudFormation, f.specPaths(f.cloudFormation.Unordered)...)
	}
	return nil
}

// filler has all that is published about one kind.
type filler struct {
	*Kind
	service        *model.Service
	generator      generator
	config         resourceConfig
	cloudFormation model.ResourceType
}

// addOperations chooses as ACK's generator does, which prefers a read of one resource to a list of many.
func (f filler) addOperations() {
	one := func(verb string) string { return verb + f.Name }
	f.addOperation(Creation, []string{"create"}, one("Create"))
	f.addOperation(Read, []string{"get", "readone"}, one("Describe"), one("Get"))
	f.addOperation(Read, []string{"getattributes"}, one("Get")+"Attributes")
	var lists []string
	// A method of the controller's own need not list anything.
	if f.config.Find.Name == "" {
		for _, verb := range []string{"Describe", "List", "Get"} {
			lists = append(lists, one(verb)+"s", one(verb)+"es", strings.TrimSuffix(one(verb), "y")+"ies")
		}
	}
	f.addOperation(Read, []string{"list", "readmany"}, lists...)
	f.addOperation(Deletion, []string{"delete"}, one("Delete"))
}

// addOperation gives a topic that has none yet the operations that generator.yaml declares with
// one of some types, or else the first of the conventional ones that the service has.
func (f filler) addOperation(topic Topic, types []string, conventional ...string) {
	if len(f.Values(topic)) == 0 {
		f.Add(topic, FromGenerator, f.declared(types...)...)
	}
	for _, wanted := range conventional {
		for action := range f.service.Operations {
			override := f.generator.Operations[action]
			isReassigned := len(override.Types) > 0 && len(override.Resources) > 0
			if strings.EqualFold(action, wanted) && !isReassigned && f.isUsable(action) && len(f.Values(topic)) == 0 {
				f.Add(topic, FromBotocore, action)
			}
		}
	}
}

// declared lists the operations to which generator.yaml gives one of some types for the kind.
func (f filler) declared(types ...string) (actions []string) {
	for action, override := range f.generator.Operations {
		if override.Types.have(types...) && override.Resources.have(f.Name) && f.isUsable(action) {
			actions = append(actions, action)
		}
	}
	return actions
}

func (f filler) isUsable(action string) bool {
	return f.service.Operations[action] != nil && !slices.Contains(f.generator.Ignore.Operations, action)
}

func (f filler) addErrors() {
	if missing := f.config.Exceptions.Errors["404"]; missing.Code != "" {
		f.Add(NotFound, FromGenerator, strings.TrimSuffix(missing.Code+": "+cmp.Or(missing.Prefix, missing.Suffix), ": "))
	}
	f.Add(TerminalErrors, FromGenerator, f.config.Exceptions.TerminalCodes...)
}

func (f filler) addStates() {
	for _, condition := range f.config.Synced.When {
		_, member, _ := strings.Cut(condition.Path, ".")
		var states []string
		for _, value := range condition.In {
			states = append(states, member+"="+value)
		}
		f.Add(Ready, FromGenerator, states...)
	}
	for _, name := range slices.Sorted(maps.Keys(f.service.Waiters)) {
		// Only its name says what a waiter is for. One for a deletion goes on waiting in states that are at rest.
		switch waiter := f.service.Waiters[name]; {
		case !slices.Contains(f.Values(Read), waiter.Operation):
		case endsIn(name, "Deleted", "NotExists", "Terminated", "Inactive"):
			f.Add(Gone, FromBotocore, waiter.Success...)
		case endsIn(name, "Exists", "Active", "Available", "Running", "InService", "Ready", "Created", "Deployed"):
			f.Add(Ready, FromBotocore, waiter.Success...)
			f.Add(Waiting, FromBotocore, waiter.Retry...)
		}
	}
}

// endsIn ignores case.
func endsIn(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), strings.ToLower(ending)) })
}

func (f filler) addReferences() {
	f.references = map[string]Reference{}
	for _, path := range slices.Sorted(maps.Keys(f.config.Fields)) {
		if to := f.config.Fields[path].References; to != nil {
			f.references[strings.ToLower(document.LastKey(path))] = *to
		}
	}
}

// addIDs leaves out the id of a parent, by which the calls about the parent and its other children would count as this one's.
func (f filler) addIDs(kinds Kinds) {
	isOthers := func(member string) bool {
		to, isReference := f.Reference(member)
		isNamedAfter := func(other string) bool {
			return other != f.Name && containsFold([]string{other, other + "Id", other + "Arn", other + "Name"}, member)
		}
		return isReference && !strings.EqualFold(to.Kind, f.Name) || endsIn(member, "AccountId") || slices.ContainsFunc(slices.Collect(maps.Keys(kinds)), isNamedAfter)
	}
	var keys []string
	for name, field := range f.config.Fields {
		if field.IsPrimaryKey && !isOthers(name) {
			keys = append(keys, name)
		}
	}
	for _, renames := range f.config.Renames.Operations {
		for member, renamed := range renames.Input {
			if containsFold(keys, renamed) {
				keys = append(keys, member)
			}
		}
	}
	f.Add(IDs, FromGenerator, keys...)
	for _, path := range f.cloudFormation.Identifier {
		// Of the parts of a composite identifier, only one that AWS makes up is sure to be the resource's own.
		isMadeUp := slices.Contains(f.cloudFormation.ReadOnly, path) && endsIn(path, "Id", "Arn")
		if member := document.LastKey(path); (len(f.cloudFormation.Identifier) == 1 || isMadeUp) && !isOthers(member) && !containsFold(keys, member) {
			f.Add(IDs, FromCloudFormation, member)
		}
	}
}
