package values

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

//go:embed documents.yaml
var documentsFile []byte

// documentForm is an entry of documents.yaml. Service and Kind may be empty, for any.
type documentForm struct{ Field, Service, Kind, Source, Form string }

var documentForms = sync.OnceValue(func() (forms []documentForm) {
	if err := yaml.UnmarshalStrict(documentsFile, &forms); err != nil {
		panic(err)
	}
	return forms
})

// knownDocuments returns three documents of the shape that a member's name stands for, or nil.
func (s Member) knownDocuments() Group {
	for _, each := range documentForms() {
		isOwn := (each.Service == "" || each.Service == s.source.Service.Name) && (each.Kind == "" || each.Kind == s.Kind)
		if isOwn && strings.HasSuffix("-"+ack.Kebab(s.Name), "-"+each.Field) && s.Schema.JSONType() == model.JSONString {
			return forEachRole(each.Form)
		}
	}
	return nil
}

// madeUpPolicies returns policies that only deny. One that is attached to a resource, and not to an identity, names a principal.
func (s Member) madeUpPolicies() []Group {
	forIdentity := document.Object{"Effect": "Deny", "Action": s.source.Service.Metadata.SigningName + ":*", "Resource": "*"}
	forResource := document.With(forIdentity, "Principal", "*")
	policy := document.Object{"Version": "2012-10-17"}
	groups := []Group{policyValues(policy, []any{forResource}), policyValues(policy, []any{forIdentity})}
	if s.source.Service.Name == "iam" || model.HasWord(s.Name, "inline", "session") {
		slices.Reverse(groups)
	}
	return groups
}

// madeUpDocuments are in the language of event patterns and filter policies, the commonest documents that are no IAM policy.
func madeUpDocuments() []Group { return []Group{forEachRole(`{"source":["WORD"]}`)} }

// documentValues varies text that holds JSON.
func documentValues(text string) []Group {
	var decoded document.Object
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		return nil
	}
	if statements := statementsOf(decoded); len(statements) > 0 {
		return []Group{policyValues(decoded, statements)}
	}
	var groups []Group
	for position := range min(len(document.LowerTexts(decoded)), maxGroups) {
		var values Group
		for _, step := range []float64{1, 2} {
			varied := varyAt(decoded, position, step)
			if !document.Equal(varied, decoded) {
				values = append(values, document.JSON(varied))
			}
		}
		if len(values) > 0 {
			groups = append(groups, values)
		}
	}
	return groups
}

// statementsIn returns nil unless a text is a policy.
func statementsIn(text string) []any {
	decoded, _ := document.Expand(text).(document.Object)
	return statementsOf(decoded)
}

// statementsOf returns nil unless a document is a policy.
func statementsOf(decoded document.Object) []any {
	switch statements := decoded["Statement"].(type) {
	case document.Object:
		return []any{statements}
	case []any:
		return statements
	default:
		return nil
	}
}

// policyValues gives the first statement a condition, which every sort of policy takes, and which changes its meaning.
func policyValues(policy document.Object, statements []any) Group {
	first, _ := statements[0].(document.Object)
	var values Group
	for _, role := range Roles {
		varied := slices.Clone(statements)
		varied[0] = document.With(first, "Condition", document.Object{"StringEquals": document.Object{"aws:UserAgent": role}})
		values = append(values, document.JSON(document.With(policy, "Statement", varied)))
	}
	return values
}

// varyAt changes the single value at some position in a document: a number by a step, and a boolean at the first step.
func varyAt(decoded document.Object, position int, step float64) any {
	at := -1
	return document.Map(decoded, func(_ string, value any) any {
		at++
		number, isNumber := value.(float64)
		flag, isBoolean := value.(bool)
		switch {
		case at == position && isNumber:
			return number + step
		case at == position && isBoolean && step == 1:
			return !flag
		default:
			return value
		}
	})
}
