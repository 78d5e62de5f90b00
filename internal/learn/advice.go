package learn

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// This file says what to write when something is not learned. Each advice is a YAML document on one line, so that
// any number of them can be added to one file.

func (t *task) explain(reason, remedy string) {
	t.Reason, t.Remedy = strings.TrimSuffix(reason+"; "+remedy, "; "), remedy
}

// giveUp gives the reason why a field is not learned, and what would help.
func (l *learner) giveUp(t *task, err error) {
	if t.isSettled {
		return
	}
	if t.isUnserved = verdict.FailsAs(err, verdict.NotEmulated); t.isUnserved {
		t.explain(err.Error(), l.standInAdvice(err))
		return
	}
	examples := slices.Clone(t.probed.Offered)
	for _, group := range l.lab.Source.Field(t.Kind, t.Name).Values(nil) {
		examples = append(examples, slices.DeleteFunc(group, func(value any) bool { return document.Contains(examples, value) })...)
	}
	for len(examples) < 2 {
		examples = append(examples, nil)
	}
	hint := fmt.Sprintf("values: {%s.%s: %s}", t.Kind, t.Name, document.JSON(xslices.First(examples, len(values.Roles))))
	t.explain(err.Error(), l.addLine(scenario.HintsFile, "values that suit it", hint))
}

// manifestAdvice is for a kind of which no manifest came to rest.
func (l *learner) manifestAdvice(s *lab.Sample) string {
	if verdict.FailsAs(s.Err, verdict.NotEmulated) {
		return l.standInAdvice(s.Err)
	}
	resource := l.Kinds[s.Kind].Resource
	line := fmt.Sprintf("--- {apiVersion: %s, kind: %s, spec: %s}", resource.GroupVersion(), s.Kind, document.JSON(document.With(s.Spec, "", nil)))
	return fmt.Sprintf("add this line to %s, with a spec that AWS takes: %s", path.Join(controller.TestDir, scenario.HintsFile), line)
}

func (l *learner) standInAdvice(err error) string {
	failure, _ := errors.AsType[*verdict.Failure](err)
	if l.lab.Engine.Backend.Name != cloud.Store || len(failure.Cause().Calls) == 0 {
		return "no hint helps, but another stand-in may, with --aws"
	}
	action := failure.Cause().Calls[0]
	rule := fmt.Sprintf(`operations: {%s: {source: "where AWS documents it", like: %[1]s, members: {}}}`, action)
	return l.addLine(scenario.StoreRulesFile, "the usual names for the operation or its members", rule)
}

func (l *learner) addLine(file, with, content string) string {
	return fmt.Sprintf("add this line to %s, with %s: --- {formatVersion: %d, service: %s, %s}",
		path.Join(controller.TestDir, file), with, scenario.FormatVersion, l.Service.Name, content)
}
