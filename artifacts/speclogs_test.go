package artifacts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

func TestSpecLogsStayInTheirFolderAndGoWithTheNextRun(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	ids := []string{"rule/tags/reverted", "../../out", "/root", "a//b", "a/./b", "a/b", "a/b.log/c", "two words\n", strings.Repeat("x", 300), "mine"}
	g.Expect(os.Mkdir(filepath.Join(dir, "specs"), 0o755)).To(Succeed())
	mine := filepath.Join(dir, "specs", "mine.log")
	g.Expect(os.WriteFile(mine, []byte("the user's"), 0o644)).To(Succeed())
	r := &report.Report{Specs: []report.Spec{{ID: "fine", Outcome: report.Passed}}}
	for _, id := range ids {
		r.Specs = append(r.Specs, report.Spec{ID: id, Outcome: report.Failed})
	}
	folder, err := Open(dir, "ack", &redact.Redactor{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(folder.WriteReports(r)).To(Succeed())
	folder.Close()
	for _, id := range ids[:len(ids)-1] {
		g.Expect(isSpecLog(specLog(id))).To(BeTrue(), specLog(id))
		g.Expect(os.ReadFile(filepath.Join(dir, specLog(id)))).To(HavePrefix(id + ": failed"))
	}
	g.Expect(filepath.Join(dir, "specs/rule/tags/reverted.log")).To(BeARegularFile())
	g.Expect(filepath.Join(dir, "specs/fine.log")).NotTo(BeAnExistingFile())

	folder, err = Open(dir, "ack", &redact.Redactor{})
	g.Expect(err).NotTo(HaveOccurred())
	folder.Close()
	g.Expect(filepath.Glob(filepath.Join(dir, "specs", "*"))).To(ConsistOf(mine))
	g.Expect(os.ReadFile(mine)).To(BeEquivalentTo("the user's"))
}

func TestSpecLogHasOnlyItsOwnEvidence(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	folder, err := Open(dir, "ack", &redact.Redactor{})
	g.Expect(err).NotTo(HaveOccurred())
	defer folder.Close()
	g.Expect(folder.write(journalFile, []byte(`{"sequence":1,"action":"Others"}
{"sequence":2,"resource":"Rule/second","action":"Own"}
`))).To(Succeed())
	g.Expect(folder.write("controller.log", []byte(`{"ts":"2026-01-02T03:04:01.000Z","kind":"Rule","name":"first","msg":"of an earlier check"}
{"ts":"2026-01-02T03:04:05.000Z","kind":"Rule","name":"first","msg":"own"}
{"ts":"2026-01-02T03:04:05.000Z","controllerKind":"Rule","name":"second","msg":"own too"}
{"ts":"2026-01-02T03:04:05.000Z","kind":"Rule","name":"first-2","msg":"Others"}
`))).To(Succeed())
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	g.Expect(folder.WriteReports(&report.Report{
		Specs:     []report.Spec{{ID: "a/b", Outcome: report.KnownDefect, Trials: []string{"t"}}},
		Trials:    []report.Trial{{ID: "t", Resource: "Rule/first", Events: []report.Event{{Time: at, Caller: "controller", Text: "Own {}", Sequence: 2}}}},
		Instances: []report.Instance{{Path: "controller.log"}},
	})).To(Succeed())
	g.Expect(os.ReadFile(filepath.Join(dir, "specs/a/b.log"))).To(And(
		ContainSubstring("03:04:05.000 controller Own {}"), ContainSubstring(`"action":"Own"`), ContainSubstring(`"msg":"own"`), ContainSubstring("own too"),
		Not(ContainSubstring("Others")), Not(ContainSubstring("earlier"))))
}
