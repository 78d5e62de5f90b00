//go:build moto

package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// The listener has two fixtures, a part of the network, and ARNs that the second run chooses anew.
func TestCommandsOfAFindingShowItsFault(t *testing.T) {
	s := newSandbox(t)
	s.Expect(os.Getenv("CLIENTS")).NotTo(BeEmpty(), "set CLIENTS to what `hack/tool clients` prints")
	s.setenv("PATH=" + os.Getenv("CLIENTS") + string(filepath.ListSeparator) + os.Getenv("PATH"))
	s.startLocal(unhurried, "--strict", "--focus-regex=^listener/tags/reverted$").exits(1)
	blocks := shellBlock.FindAllStringSubmatch(s.artifact(report.FindingsFile), -1)
	s.Expect(blocks).To(HaveLen(2))
	s.write("commands.sh", "set -e\n"+blocks[0][1]+blocks[1][1])
	s.startLocal("--exec=sh commands.sh").exits(0)

	output := s.report().Command.Output
	s.Expect(output).To(And(ContainSubstring(`"Value": "drifted"`), ContainSubstring("value: declared"), Not(ContainSubstring(`"Value": "declared"`))))
	s.Expect(output).To(MatchRegexp(`status: "True"\s+type: ACK.ResourceSynced`))
	journal := s.journal()
	drift := len(journal) - 1
	for journal[drift].Action != "AddTags" {
		drift--
	}
	s.Expect(journal[drift:]).To(ContainElement(And(HaveField("Caller", gateway.Controller), HaveField("Action", "DescribeListeners"))), "the controller had no chance to revert the drift")
	s.expectNothingLeft()
}

func TestStandInRunGoesFromRedToAPresubmit(t *testing.T) {
	s := newSandbox(t)
	s.withoutMoto()
	checkout := filepath.Join(s.work, "sqs-controller")
	s.must(os.CopyFS(checkout, os.DirFS(os.Getenv("SQS_CONTROLLER"))))
	s.must(os.Remove(s.path("cache", "controllers"))) // Its build is of no use to anybody else.
	// It drops every edit of two fields.
	const delta = "pkg/resource/queue/delta.go"
	dropping := regexp.MustCompile(`delta\.Add\("Spec\.(DelaySeconds|VisibilityTimeout)".*`)
	s.writeIn(checkout, delta, dropping.ReplaceAllString(s.read(filepath.Join(checkout, delta)), ""))
	args := []string{unhurried, "--controller=sqs-controller"}

	output := s.startLocal(args...).exits(1)
	r := s.report()
	s.Expect(r.Findings).To(ConsistOf(And(
		HaveField("Title", MatchRegexp(`^Queue keeps its old value in AWS when \w+ is edited from "\d+" to "\d+" \(also \w+\)$`)),
		HaveField("Subjects", ConsistOf("Queue.delaySeconds", "Queue.visibilityTimeout")), HaveField("Confidence", report.Confirmed))))
	s.Expect(r.Known).To(And(Not(BeEmpty()), HaveEach(HaveField("Blame", report.BlameRuntime))))
	_, screen, _ := strings.Cut(output, "teardown")
	s.Expect(strings.Count(screen, "\n")).To(BeNumerically("<=", 24))
	s.Expect(strings.Count(s.artifact(artifacts.DraftFile), "title:")).To(Equal(1))

	_, copies, _ := strings.Cut(r.Next, "\n")
	s.command("sh", "-c", copies).exits(0)
	s.startLocal(args...).exits(0)
	s.Expect(s.report().Phases).NotTo(ContainElement(HaveField("Name", "learn")))

	t.Log("a field with no scenario is what a pull request adds")
	s.must(os.Remove(filepath.Join(checkout, controller.TestDir, "queue/maximum-message-size.yaml")))
	s.startLocal(append(args, "--focus-regex=^queue/.*/reverted$")...).exits(0)
	s.Expect(s.report().Phases).To(ContainElement(And(HaveField("Name", "learn"), HaveField("Detail", HavePrefix("1 of 1 fields")))))
	s.Expect(s.glob(s.artifacts, artifacts.ScenariosDir, "*", "*")).To(ConsistOf(HaveSuffix("maximum-message-size.yaml")), "another copy would undo edits of the stored files")
	s.Expect(verdicts(s.report())).To(And(HaveKeyWithValue("queue/maximum-message-size/reverted", report.Passed), HaveKeyWithValue("queue/policy/reverted", report.Passed)))
	s.expectNothingLeft()
}
