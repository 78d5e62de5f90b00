package learn

import (
	"encoding/json"
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
)

// madeUpPolicies returns policies that only deny. One that is attached to a resource, and not to an identity, names a principal.
func (l *learner) madeUpPolicies() []valueGroup {
	forIdentity := object{"Effect": "Deny", "Action": l.Service.Metadata.SigningName + ":*", "Resource": "*"}
	forResource := with(forIdentity, "Principal", "*")
	policy := object{"Version": "2012-10-17"}
	return []valueGroup{policyValues(policy, []any{forIdentity}), policyValues(policy, []any{forResource})}
}

// madeUpDocuments are in the language of event patterns and filter policies, the commonest documents that are no IAM policy.
func madeUpDocuments() []valueGroup { return []valueGroup{forEachRole(`{"source":["WORD"]}`)} }

// documentValues varies text that holds JSON.
func documentValues(text string) []valueGroup {
	var decoded object
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		return nil
	}
	if statements := statementsOf(decoded); len(statements) > 0 {
		return []valueGroup{policyValues(decoded, statements)}
	}
	var groups []valueGroup
	for position := range min(len(scalarsIn(decoded)), maxGroups) {
		var values valueGroup
		for _, step := range []float64{1, 2} {
			varied := varyAt(decoded, position, step)
			if !same(varied, decoded) {
				values = append(values, jsonOf(varied))
			}
		}
		if len(values) > 0 {
			groups = append(groups, values)
		}
	}
	return groups
}

// statementsOf returns nil unless a document is a policy.
func statementsOf(decoded object) []any {
	switch statements := decoded["Statement"].(type) {
	case object:
		return []any{statements}
	case []any:
		return statements
	default:
		return nil
	}
}

// policyValues gives the first statement a condition, which every sort of policy takes, and which changes its meaning.
func policyValues(policy object, statements []any) valueGroup {
	first, _ := statements[0].(object)
	var values valueGroup
	for _, role := range roles {
		varied := slices.Clone(statements)
		varied[0] = with(first, "Condition", object{"StringEquals": object{"aws:UserAgent": role}})
		values = append(values, jsonOf(with(policy, "Statement", varied)))
	}
	return values
}

// varyAt changes the single value at some position in a document: a number by a step, and a boolean at the first step.
func varyAt(decoded object, position int, step float64) any {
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
