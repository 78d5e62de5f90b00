package test

import (
	"encoding/json"
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	deployment = "ack-elbv2-controller"
	localLog   = "controller_logs/" + deployment + "/controller.0.log"
	weights    = "--focus-regex=^listener/weights/"
)

func (s *sandbox) artifact(name string) string {
	s.t.Helper()
	return s.read(filepath.Join(s.artifacts, name))
}

// report also checks that the other reports are there, and parse.
func (s *sandbox) report() *report.Report {
	s.t.Helper()
	var r report.Report
	s.must(json.Unmarshal([]byte(s.artifact("report.json")), &r))
	s.Expect(r.FormatVersion).To(Equal(1))
	s.Expect(s.junit().Cases).To(HaveLen(len(r.Phases) + len(r.Specs)))
	s.Expect(s.artifact("report.html")).To(ContainSubstring(r.RunID))
	s.Expect(s.metadata()).To(HaveKey("tester-version"))
	return &r
}

type junit struct {
	Cases []struct {
		Name    string `xml:"name,attr"`
		Failure string `xml:"failure"`
	} `xml:"testcase"`
}

func (s *sandbox) junit() (suite junit) {
	s.must(xml.Unmarshal([]byte(s.artifact("junit_ackdrift.xml")), &suite))
	return suite
}

// failures maps the failed cases to their text.
func (j junit) failures() map[string]string {
	failures := map[string]string{}
	for _, c := range j.Cases {
		if c.Failure != "" {
			failures[c.Name] = c.Failure
		}
	}
	return failures
}

func (s *sandbox) metadata() (metadata map[string]string) {
	s.must(json.Unmarshal([]byte(s.artifact("metadata.json")), &metadata))
	return metadata
}

// journal returns the whole lines so far.
func (s *sandbox) journal() []gateway.Call {
	content, _ := os.ReadFile(filepath.Join(s.artifacts, "aws_calls.jsonl"))
	var calls []gateway.Call
	for line := range strings.Lines(string(content)) {
		if strings.HasSuffix(line, "\n") {
			calls = append(calls, gateway.Call{})
			s.must(json.Unmarshal([]byte(line), &calls[len(calls)-1]))
		}
	}
	return calls
}

func (p *process) awaitCall(caller gateway.Caller, actionPrefix string) {
	p.t.Helper()
	p.await("a call of "+actionPrefix, func() bool {
		return slices.ContainsFunc(p.journal(), func(c gateway.Call) bool { return c.Caller == caller && strings.HasPrefix(c.Action, actionPrefix) })
	})
}

func (s *sandbox) expectInNoArtifact(secrets ...string) {
	s.t.Helper()
	s.Expect(secrets).NotTo(BeEmpty())
	s.must(filepath.WalkDir(s.artifacts, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content := s.read(path)
			s.Expect(slices.IndexFunc(secrets, func(secret string) bool { return strings.Contains(content, secret) })).To(Equal(-1), "a secret is in %s", path)
		}
		return err
	}))
}

func verdicts(r *report.Report) map[string]report.Outcome {
	outcomes := map[string]report.Outcome{}
	for _, spec := range r.Specs {
		outcomes[spec.ID] = spec.Outcome
	}
	return outcomes
}

// expectedVerdicts are those of the default run, on any cluster.
func (s *sandbox) expectedVerdicts() map[string]report.Outcome {
	outcomes := map[string]report.Outcome{}
	for line := range strings.Lines(s.read("testdata/verdicts.txt")) {
		id, outcome, _ := strings.Cut(strings.TrimSpace(line), " ")
		outcomes[id] = report.Outcome(outcome)
	}
	return outcomes
}

func specOf(r *report.Report, id string) report.Spec {
	return r.Specs[slices.IndexFunc(r.Specs, func(s report.Spec) bool { return s.ID == id })]
}
