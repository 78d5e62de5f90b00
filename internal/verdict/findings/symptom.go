package findings

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// symptom is how a failure looks to somebody who uses the controller.
type symptom struct {
	// key is the same for the failures of a kind that look alike.
	key string
	// spansKinds means that they have one cause in any kind, and standsAlone that other failures of their field or topic have another.
	spansKinds, standsAlone bool
	severity                report.Severity
	title, expected         string
}

// wording has the words for one way of failing. Does follows the name of a kind.
type wording struct {
	severity       report.Severity
	does, expected string
}

const (
	followsSpec = "AWS has what the spec says, or else the resource is not Synced and says why."
	comesToRest = "The resource becomes Synced, and another reconcile writes nothing."
	leavesNone  = "AWS has one resource for each custom resource, and none once that is deleted."
)

var wordings = map[verdict.Fails]wording{
	verdict.Leaked:        {report.DestroysOrLeaks, "is left behind in AWS", leavesNone},
	verdict.NotDeleted:    {report.DestroysOrLeaks, "stays in AWS", leavesNone},
	verdict.Duplicated:    {report.DestroysOrLeaks, "is created a second time", leavesNone},
	verdict.Destroyed:     {report.DestroysOrLeaks, "is deleted in AWS", "The resource stays in AWS."},
	verdict.Clobbered:     {report.DestroysOrLeaks, "loses another value in AWS", "An edit changes nothing else in AWS."},
	verdict.WrongTraffic:  {report.DestroysOrLeaks, "drops or misroutes requests", "Each request reaches the target that the spec names."},
	verdict.FalselySynced: {report.FalselySynced, "wrongly says Synced", followsSpec},
	verdict.NotApplied:    {report.FalselySynced, "is not in AWS as declared", followsSpec},
	verdict.NeverRead:     {report.FalselySynced, "does not notice a change in AWS", followsSpec},
	verdict.NotReverted:   {report.FalselySynced, "is not restored", followsSpec},
	verdict.EditNotPushed: {report.FalselySynced, "keeps its old value in AWS", followsSpec},
	verdict.NotAdopted:    {report.FalselySynced, "does not take on what AWS has", "The adopted resource's spec describes the one in AWS."},
	verdict.Wrote:         {report.LoopsOrSticks, "is written for no reason", comesToRest},
	verdict.Retried:       {report.LoopsOrSticks, "is retried for ever", "The controller does not repeat a call that cannot get any further."},
	verdict.NotSynced:     {report.LoopsOrSticks, "never becomes Synced", comesToRest},
	verdict.Terminal:      {report.LoopsOrSticks, "goes Terminal", comesToRest},
	verdict.Refused:       {report.LoopsOrSticks, "sends a call that AWS refuses", "AWS accepts each of the controller's writes."},
	verdict.Panicked:      {report.LoopsOrSticks, "makes the controller panic", "The controller handles the spec, or says what is wrong with it."},
	verdict.NotResynced:   {report.OtherHarm, "is never looked at again", "The controller reconciles a Synced resource once in each resync period."},
	verdict.Unreported:    {report.OtherHarm, "does not say what is wrong", "The status says where the resource stands."},
	verdict.SpecRewritten: {report.OtherHarm, "has its spec overwritten", "The spec keeps what was declared."},
	verdict.DriftLost:     {report.OtherHarm, "loses a drift that was to stay", "The controller leaves the drift alone."},
	verdict.EditPushed:    {report.OtherHarm, "sends an edit that was to be held back", "The edit of an ignored field stays in the spec."},
}

// symptomOf tries the causes that can explain the most first.
func symptomOf(s sighting, e evidence) symptom {
	fails, cause, scene := verdict.Fails(s.Cause.Fails), s.Cause, s.Scene
	usual := wordings[fails]
	found := symptom{severity: usual.severity, expected: usual.expected}
	if usual.severity == report.FalselySynced && fails != verdict.FalselySynced && !scene.Synced || fails == verdict.NotDeleted && len(cause.Leaves) == 0 && !scene.Gone {
		found.severity = report.LoopsOrSticks
	}
	says := func(key, format string, args ...any) {
		found.key, found.title = key, document.OneLine(cmp.Or(s.kind, "A resource")+" "+fmt.Sprintf(format, args...))
	}
	calls, leaf := strings.Join(cause.Calls, " and "), s.leaf()
	isAboutLife := scene.Situation.Topic == report.LostID || scene.Situation.Topic == report.Vanished

	switch {
	case !fails.IsVerdict():
		found.severity, found.standsAlone = report.OtherHarm, true
		where := cmp.Or(cause.Fixture, cause.CleanRun, calls, s.spec.Scenario, s.spec.ID)
		found.key, found.title = fmt.Sprint(s.Blame, fails, where), "No verdict on "+s.spec.ID+": "+shortened(s.Text)
	case fails == verdict.Panicked:
		found.spansKinds, found.standsAlone = true, true
		says(cmp.Or(scene.Panic.Site, s.kind+scene.Panic.Value), "%s %s %s", usual.does, sitePhrase(scene.Panic), s.when())
	case fails == verdict.NotDeleted && leaf != "":
		found.spansKinds, found.standsAlone = true, true
		says("renamed", "is created a second time when %s is edited, and the first stays in AWS", leaf)
	case cause.CreateOnly:
		found.standsAlone, found.expected = true, "The CRD marks the field as immutable, or the controller goes Terminal and says why."
		says("create-only", "says nothing %s, which AWS cannot change or show", s.when())
	case cause.Annotated:
		found.spansKinds, found.standsAlone = true, true
		says("annotated", "is created without its %s if the drift of that is ignored", leaf)
	case fails == verdict.Wrote && scene.Situation.Topic == report.Ownership:
		found.severity, found.spansKinds, found.standsAlone = report.DestroysOrLeaks, true, true
		found.expected = "A resource that the controller was not told to adopt is neither written nor deleted."
		says("taken over", "takes over a resource of the same name that it was not told to adopt")
	case scene.Habit != "" && scene.Situation.Words == "":
		found.standsAlone = true
		says(fmt.Sprint("habit ", fails, s.spec.Check), "%s when AWS %s%s", usual.does, strings.Replace(scene.Habit, "spec.", "", 1), s.detail(calls))
	case len(cause.Refusals) > 0 && !isAboutLife:
		refusal := cause.Refusals[0]
		says(fmt.Sprint(cause.Refusals), "sends %s, which AWS refuses with %s, %s", refusal.Action, refusal.Code, cmp.Or(s.when(), "for the declared spec"))
	case fails == verdict.Wrote && scene.Situation.Words == "" && !scene.Ignoring && s.spec.Kind != "":
		says(fmt.Sprint("loop ", calls, scene.Edit.To == "null"), "is updated on every reconcile: %s", cmp.Or(differencePhrase(e.difference(s)), "the controller calls "+calls))
	case usual.severity == report.FalselySynced && fails != verdict.FalselySynced && leaf != "":
		found.key, found.title = s.unfollowed(calls)
	case fails == verdict.NotDeleted && !scene.Gone:
		found.expected = "The custom resource goes once it is deleted."
		says("stuck in deletion", "cannot be deleted %s", strings.TrimPrefix(s.when(), "when it is deleted"))
	case fails == verdict.NotDeleted:
		found.spansKinds = true
		says("undeleted", "stays in AWS after its custom resource is deleted")
	case scene.Situation.Topic == report.Vanished && scene.Synced && usual.severity == report.FalselySynced:
		found.spansKinds = true
		says("gone unnoticed", "stays Synced %s", s.when())
	default:
		occasion := cmp.Or(string(scene.Situation.Topic), scene.Situation.Words)
		found.spansKinds = occasion != "" && scene.Situation.Topic != report.Adoption
		says(fmt.Sprint(fails, occasion, cause.Fault.Kind), "%s %s%s", usual.does, s.when(), s.detail(calls))
		if occasion == "" {
			found.key += calls
		}
	}
	if s.Known != nil {
		found.key, found.spansKinds, found.standsAlone = "known "+s.Known.Title, true, true
	}
	return found
}

// unfollowed is for a field in which AWS is not as the spec says.
func (s sighting) unfollowed(calls string) (key, title string) {
	scene, leaf := s.Scene, s.leaf()
	switch fails := verdict.Fails(s.Cause.Fails); {
	case fails == verdict.NotAdopted:
		return "unread", s.kind + " lacks AWS's " + leaf + " in its spec " + s.when()
	case scene.Edit.InAWS:
		title = "does not revert a drift of " + inSpec(scene.Edit.Path) + contrast(": the spec has %s, and AWS shows %s", scene.Edit.From, scene.Edit.To)
	case fails == verdict.NotApplied && scene.Edit.Path == "":
		title = "is created without its " + leaf + contrast(": the spec has %s, and AWS shows %s", bare(scene.Declared), bare(scene.Observed))
	case fails != verdict.EditNotPushed && (scene.Edit.Path == "" || fails == verdict.NotReverted):
		title = "does not revert a drift of " + leaf + contrast(": the spec has %s, and AWS shows %s", bare(scene.Declared), bare(scene.Observed))
	default:
		title = "keeps its old value in AWS " + s.when()
	}
	if !scene.Synced && scene.Problem != "" {
		return "stuck " + scene.Problem, s.kind + " " + title + ": " + shortened(scene.Problem)
	}
	if calls == "" {
		return "ignored" + scene.Situation.Words, s.kind + " " + title
	}
	return "in vain " + calls, s.kind + " " + title + ", although it calls " + calls
}

// leaf returns the path that the failure is about, or "".
func (s sighting) leaf() string {
	if len(s.Cause.Leaves) == 0 {
		return ""
	}
	return inSpec(s.Cause.Leaves[0])
}

// when says what the resource was put through, or is empty if it was only created.
func (s sighting) when() string {
	edit, words := s.Scene.Edit, ""
	switch field := inSpec(edit.Path); {
	case s.Cause.Fault.Kind == report.ReplyLost:
		words = "after the reply to " + s.Cause.Fault.Action + " is lost"
	case s.Cause.Fault.Kind == report.CallRefused:
		words = "after " + s.Cause.Fault.Action + " is denied"
	case s.Scene.Situation.Words != "":
		words = s.Scene.Situation.Words
	case edit.Path == "" && s.leaf() != "" && verdict.Fails(s.Cause.Fails) == verdict.Panicked:
		words = "when " + s.leaf() + " is sparse"
	case edit.Path == "":
	case edit.Path == "spec":
		words = "when " + cmp.Or(strings.ReplaceAll(strings.Join(s.Cause.Leaves, " and "), "spec.", ""), "two fields") + " are edited at once"
	case edit.To == "null":
		words = "when " + field + " is removed"
	case edit.From == "null":
		words = "when " + field + " is set" + contrast(" to %s", edit.To)
	default:
		words = "when " + field + " is edited" + contrast(" from %s to %s", edit.From, edit.To)
	}
	if s.Scene.Ignoring {
		words += " while its drift is ignored"
	}
	return words
}

// detail adds what a title would otherwise lack to tell the finding from others.
func (s sighting) detail(calls string) string {
	switch fails := verdict.Fails(s.Cause.Fails); {
	case fails == verdict.Wrote:
		return ": the controller calls " + calls
	case (fails == verdict.NotSynced || fails == verdict.Terminal) && s.Scene.Problem != "":
		return ": " + shortened(s.Scene.Problem)
	case s.when() == "" && s.Scene.Habit == "":
		return ": " + shortened(s.Text)
	default:
		return ""
	}
}

// maxValue is the longest value that a title spells out.
const maxValue = 32

// contrast formats some values, or gives nothing unless all are short.
func contrast(format string, values ...string) string {
	var args []any
	for _, value := range values {
		if value == "" || len(value) > maxValue {
			return ""
		}
		args = append(args, value)
	}
	return fmt.Sprintf(format, args...)
}

// bare takes the one value that a scenario's query has found out of its list.
func bare(value string) string {
	if items, _ := document.Decode(value).([]any); len(items) == 1 {
		return document.JSON(items[0])
	}
	return value
}

func differencePhrase(d report.Difference) string {
	if d.Path == "" {
		return ""
	}
	if d.InSpec == "null" {
		d.InSpec = "unset"
	}
	if d.InAWS == "null" {
		d.InAWS = "none"
	}
	return d.Path + cmp.Or(contrast(" is %s, and AWS shows %s", d.InSpec, d.InAWS), contrast(" is %s, and AWS shows another value", d.InSpec), " differs from what AWS shows")
}

// sitePhrase gives the file with its folder, which names the kind.
func sitePhrase(p report.Panic) string {
	if p.Site == "" {
		return ""
	}
	return "at " + path.Join(path.Base(path.Dir(p.Site)), path.Base(p.Site))
}

// maxWords is how much of a message a title takes.
const maxWords = 14

func shortened(text string) string {
	words := strings.Fields(text)
	if len(words) > maxWords {
		words = append(words[:maxWords], "…")
	}
	return strings.Join(words, " ")
}
