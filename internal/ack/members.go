package ack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// This file fills in the topics whose values are paths under spec.

// renames returns the names that generator.yaml gives one of AWS's members.
func (f filler) renames(member string) (fields []string) {
	operations := f.config.Renames.Operations
	for _, action := range slices.Sorted(maps.Keys(operations)) {
		for original, field := range operations[action].Input {
			if strings.EqualFold(original, member) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// specPath returns the CRD's spelling of a dotted path of AWS's or CloudFormation's, or "" if the spec lacks it.
func (f filler) specPath(path string) string {
	member, rest, _ := strings.Cut(path, ".")
	fields := append(f.renames(member), member)
	for _, field := range slices.Sorted(maps.Keys(f.config.Fields)) {
		if strings.EqualFold(f.config.Fields[field].From.Path, member) {
			fields = append(fields, field)
		}
	}
	// ACK drops some words, as from GroupDescription for a SecurityGroup, or from VersioningConfiguration.
	for i := range member {
		if i > 0 && strings.HasSuffix(f.Name, member[:i]) {
			fields = append(fields, member[i:])
		}
	}
	fields = append(fields, strings.TrimSuffix(member, "Configuration"))
	field, _ := f.Spec.Find(fields...)
	if field == "" {
		return ""
	}
	path, _ = find(f.Spec, field+"."+rest)
	return path
}

func (f filler) specPaths(paths []string) (found []string) {
	for _, path := range paths {
		if path = f.specPath(path); path != "" {
			found = append(found, path)
		}
	}
	return found
}

// marked lists the paths under spec whose entry in generator.yaml passes a test.
func (f filler) marked(test func(fieldConfig) bool) (paths []string) {
	for name, field := range f.config.Fields {
		if path, _ := find(f.Spec, name); path != "" && test(field) {
			paths = append(paths, path)
		}
	}
	return paths
}

// input is a member of a call that a top-level field of the spec is sent as.
type input struct {
	name  string
	shape *model.Shape
}

// creationInputs returns the members of the creation, by their fields.
func (f filler) creationInputs() map[string]input {
	inputs := map[string]input{}
	for _, action := range f.Values(Creation) {
		shape := f.service.Operations[action].Input.Shape
		for _, name := range shape.Fields() {
			if field := f.specPath(name); field != "" {
				inputs[field] = input{name, shape.Field(name)}
			}
		}
	}
	return inputs
}

// updates lists the operations that may change a resource of the kind, whether or not the controller calls them.
func (f filler) updates() []string {
	actions := f.declared("update", "setattributes", "replace")
	for action := range f.service.Operations {
		for _, verb := range cloud.UpdateVerbs {
			if strings.HasPrefix(strings.ToLower(action), strings.ToLower(verb+f.Name)) {
				actions = append(actions, action)
			}
		}
	}
	return actions
}

func (f filler) addCreateOnly() {
	updates := f.updates()
	isUpdateHook := func(hook string) bool { return strings.HasPrefix(hook, "sdk_update") }
	if len(updates) == 0 && f.config.Update.Name == "" && !slices.ContainsFunc(slices.Collect(maps.Keys(f.config.Hooks)), isUpdateHook) {
		f.Add(CreateOnly, FromBotocore, f.withReferences(slices.DeleteFunc(slices.Collect(maps.Keys(f.creationInputs())), isTags))...)
	}
	// CloudFormation replaces a resource for some changes that AWS can make in place.
	canChange := func(path string) bool {
		return isTags(path) || slices.ContainsFunc(updates, func(action string) bool { return f.changes(action, path) })
	}
	paths := f.specPaths(slices.DeleteFunc(slices.Clone(f.cloudFormation.CreateOnly), canChange))
	f.Add(CreateOnly, FromCloudFormation, f.withReferences(paths)...)
}

// isTags reports whether a field has the tags, for which a service has operations that serve all of its kinds.
func isTags(field string) bool { return strings.EqualFold(field, "tags") }

// changes reports whether an update takes a new value for a member, and does not merely find the resource by it.
func (f filler) changes(update, member string) bool {
	// UpdateRepositoryCreationTemplate says nothing of a Repository.
	if !endsIn(update, f.Name) {
		return false
	}
	shape := f.service.Operations[update].Input.Shape
	if name, _ := shape.Find("New"+member, "Add"+member); name != "" {
		return true
	}
	to, isReference := f.Reference(member)
	finds := f.IsID(member) || containsFold(shape.Required, member) || isReference && to.Service == ""
	return containsFold(shape.Fields(), member) && !finds && !f.Creates(update)
}

// withReferences adds to some paths those of the references that fill them in.
func (f filler) withReferences(paths []string) []string {
	return append(paths, slices.DeleteFunc(f.Paths(), func(path string) bool { return !slices.Contains(paths, f.Target(path)) })...)
}

// addWriteOnly leaves out whatever a read may show. To call that write-only would excuse a controller that never reads it.
func (f filler) addWriteOnly() {
	// The model does not name the keys of a map of attributes.
	attributes := f.marked(func(field fieldConfig) bool { return field.IsAttribute })
	writeOnly := f.specPaths(f.cloudFormation.WriteOnly)
	// CloudFormation reads back all the other properties that it names, from whichever member has them.
	readBack := slices.DeleteFunc(f.specPaths(f.cloudFormation.CreateOnly), func(path string) bool { return slices.Contains(writeOnly, path) })

	byService := f.readMembers(func(string) bool { return true })
	var fields []string
	for field, sent := range f.creationInputs() {
		isShown := byService.mayShow(sent.name, sent.shape) || byService.mayShow(field, sent.shape)
		if !isShown && !slices.Contains(attributes, field) && !slices.Contains(readBack, field) {
			fields = append(fields, field)
		}
	}
	f.Add(WriteOnly, FromBotocore, fields...)

	byKind := f.readMembers(func(action string) bool {
		return slices.Contains(f.Values(Read), action) || strings.Contains(strings.ToLower(action), strings.ToLower(f.Name)) || strings.Contains(action, "Tag")
	})
	f.Add(WriteOnly, FromCloudFormation, slices.DeleteFunc(writeOnly, func(path string) bool {
		_, shape := find(f.Spec, path)
		return slices.Contains(attributes, path) || byKind.mayShow(document.LastKey(path), shape)
	})...)
}

// replyMembers are the stems of the names of the members in some replies.
type replyMembers []string

// readMembers returns those of the reads that pass a test.
func (f filler) readMembers(test func(action string) bool) (members replyMembers) {
	reads := slices.DeleteFunc(slices.Collect(maps.Keys(f.service.Operations)), func(action string) bool { return !cloud.IsRead(action) || !test(action) })
	// GetResourcePolicy shows a ResourcePolicy, although its reply calls that Policy.
	for _, name := range append(reads, f.service.OutputMembers(reads...)...) {
		members = append(members, stemOf(name))
	}
	return members
}

// mayShow reports whether a reply has a member of a like name, or a part of its value. ELBv2 takes
// SubnetMappings, for one, and shows the SubnetId of each in another list.
func (members replyMembers) mayShow(name string, shape *model.Shape) bool {
	return slices.ContainsFunc(append(model.MemberNames(shape), name), func(sent string) bool {
		stem := stemOf(sent)
		return slices.ContainsFunc(members, func(member string) bool { return strings.HasSuffix(member, stem) })
	})
}

// stemOf is the same for Subnets, SubnetId and SubnetArns, and for EnableLogs and LogsEnabled.
func stemOf(name string) string {
	stem := strings.TrimPrefix(strings.ToLower(name), "enable")
	for _, ending := range []string{"_", "enabled", "list", "s", "id", "arn"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	return cmp.Or(stem, strings.ToLower(name))
}

func (f filler) addSecrets() {
	f.Add(Secret, FromGenerator, f.marked(func(field fieldConfig) bool { return field.IsSecret })...)
	inputs := f.creationInputs()
	for name, field := range f.config.Fields {
		if operation := f.service.Operations[field.From.Operation]; operation != nil {
			path, _ := find(f.Spec, name)
			if member, shape := find(operation.Input.Shape, field.From.Path); member != "" {
				inputs[path] = input{member, shape}
			}
		}
	}
	var paths []string
	for _, path := range f.Paths() {
		field, rest, _ := strings.Cut(path, ".")
		if inputs[field].shape == nil {
			continue
		}
		if _, shape := find(inputs[field].shape, rest); shape != nil && (shape.Sensitive || inner(shape).Sensitive) {
			paths = append(paths, path)
		}
	}
	f.Add(Secret, FromBotocore, paths...)
}

func (f filler) addDocuments() {
	f.Add(IAMPolicies, FromGenerator, f.marked(func(field fieldConfig) bool { return field.IsIAMPolicy })...)
	f.Add(Documents, FromGenerator, f.marked(func(field fieldConfig) bool { return field.IsDocument || field.IsIAMPolicy })...)
	for _, path := range f.specPaths(f.cloudFormation.Documents) {
		// CloudFormation also takes a document where AWS, and so the CRD, has a map or a structure.
		if _, shape := find(f.Spec, path); shape.Type != model.String || f.Is(Documents, path) {
			continue
		}
		f.Add(Documents, FromCloudFormation, path)
		// A filter policy or a redrive policy is in another language.
		if endsIn("."+path, ".policy", "PolicyDocument", "KeyPolicy", "ResourcePolicy", "RepositoryPolicy", "AccessPolicy", "AccessPolicies") {
			f.Add(IAMPolicies, FromNames, path)
		}
	}
}
