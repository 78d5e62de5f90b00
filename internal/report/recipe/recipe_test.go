package recipe

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// stubs keep what the commands send, and answer as another account would.
const stubs = `
kubectl() {
  case $1 in
  apply) cat >manifest ;;
  patch) printf %s "$5" >patch ;;
  get) echo arn:other ;;
  esac
}
aws() {
  case $2 in
  get-caller-identity) echo 999 ;;
  list) printf 'one\ttwo\n' ;;
  *) printf %s "$4" >"$2" ;;
  esac
}
`

// run returns a function that reads what the stubs have kept.
func run(t *testing.T, scene report.Scene) func(file string) document.Object {
	g, dir := NewWithT(t), t.TempDir()
	command := exec.CommandContext(t.Context(), "sh", "-c", stubs+Of(scene, Controller{}).Commands)
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "AWS_REGION=eu-west-1", "ACKDRIFT_SUBNET1=mine"}
	output, err := command.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	g.Expect(filepath.Join(dir, "pwned")).NotTo(BeAnExistingFile())
	return func(file string) (sent document.Object) {
		text, err := os.ReadFile(filepath.Join(dir, file))
		g.Expect(err).NotTo(HaveOccurred())
		if file == "manifest" {
			g.Expect(yaml.Unmarshal(text, &sent)).To(Succeed())
		} else {
			g.Expect(json.Unmarshal(text, &sent)).To(Succeed())
		}
		return sent
	}
}

const hostile = "it's $(touch pwned) `touch pwned` ${HOME} \\\nEOF\ntouch pwned\n\"; touch pwned; \\n ``` <b>&é"

func TestUsersTextStaysText(t *testing.T) {
	input := document.Object{"spec": document.Object{"text": hostile, hostile: "key"}}
	sent := run(t, report.Scene{Steps: []report.Step{
		{Verb: report.Apply, Object: "a/" + hostile, Input: input},
		{Verb: report.Stage, Object: hostile},
		{Verb: report.Patch, Object: "a/" + hostile, Input: input},
		{Verb: report.WriteAWS, Object: "svc write", Input: input},
	}})
	NewWithT(t).Expect([]document.Object{sent("manifest"), sent("patch"), sent("write")}).To(HaveEach(Equal(input)))
}

func TestWhatAWSChoseIsLookedUpAgain(t *testing.T) {
	const arn = "arn:aws:svc:us-west-2:123456789012:thing/0a1b"
	sent := run(t, report.Scene{
		Surroundings: map[string]string{Account: "123456789012", Region: "us-west-2", "subnet1": "subnet-01", "subnet2": "subnet-02"},
		Steps: []report.Step{
			{Verb: report.Apply, Object: "a/b", Input: document.Object{"name": "thing-0001", "in": "subnet-01", "like": "subnet-011", "owner": "123456789012"}},
			{Verb: report.Reconcile, Object: "a/b", Synced: true, Output: document.Object{"arn": arn, "name": "thing-0001", "apiID": "abcd"}},
			{Verb: report.ReadAWS, Object: "svc unneeded", Input: document.Object{}},
			{Verb: report.ReadAWS, Object: "svc list", Output: document.Object{"Items": []any{document.Object{"Id": "id-00001"}, document.Object{"Id": "id-00002"}}}},
			{Verb: report.WriteAWS, Object: "svc write", Input: document.Object{"Arn": arn, "ApiId": "abcd", "Ids": []any{"id-00001", "id-00002"}, "Name": "thing-0001", "Topic": "arn:aws:sns:us-west-2:123456789012:t"}},
		},
	})
	g := NewWithT(t)
	g.Expect(sent("manifest")).To(Equal(document.Object{"name": "thing-0001", "in": "mine", "like": "subnet-011", "owner": "999"}))
	g.Expect(sent("write")).To(Equal(document.Object{"Arn": "arn:other", "ApiId": "arn:other", "Ids": []any{"one", "two"}, "Name": "thing-0001", "Topic": "arn:aws:sns:eu-west-1:999:t"}))
}

func TestMarkdownKeepsTextFromBecomingMarkup(t *testing.T) {
	const text = "a_b _c_ *d* [e](f) <g> `h` @i j@k #1\n# l"
	page := string(Markdown(&report.Report{Findings: []report.Finding{{Title: text, Recipe: &report.Recipe{Commands: "echo '\n```\n'\n"}}}}))
	g := NewWithT(t)
	g.Expect(strings.Split(page, "\n")).To(ContainElement(`## 1. a_b \_c\_ \*d\* \[e\](f) \<g\> \` + "`h\\`" + ` \@i j@k \#1 \# l`))
	g.Expect(page).To(ContainSubstring("````sh\necho '\n```\n'\n````\n"))
}
