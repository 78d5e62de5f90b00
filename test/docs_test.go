package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	link      = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// GitHub drops these from a heading to make its anchor.
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// prose is a page without its blocks of code.
func (s *sandbox) prose(page string) string { return codeBlock.ReplaceAllString(s.read(page), "") }

func (s *sandbox) anchors(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(s.prose(page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestTheLinksOfTheManualLeadSomewhere(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, page := range append(s.glob("../*.md"), s.glob("../docs/*.md")...) {
		for _, match := range link.FindAllStringSubmatch(s.prose(page), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			s.Expect(err).NotTo(HaveOccurred(), "a link in %s", page)
			if anchor != "" {
				s.Expect(s.anchors(target)).To(ContainElement(anchor), "a link in %s to %s", page, target)
			}
		}
	}
}

func TestTheREADMELeadsToEveryPage(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, page := range s.glob("../docs/*.md") {
		s.Expect(s.read("../README.md")).To(ContainSubstring("](docs/" + filepath.Base(page) + ")"))
	}
}

func TestTheManualExplainsEachListableFailure(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, kind := range verdict.Listable {
		s.Expect(s.prose("../docs/known-defects.md")).To(MatchRegexp("(?m)^\\|[^|]*`%s`", kind))
	}
}

// The tutorial's file and commands are taken from the page.
func TestTheScenarioTutorialEndsInAPass(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	page := s.read("../docs/scenarios.md")
	blocks := codeBlock.FindAllStringSubmatch(page, 2)
	s.write("grpc-code.yaml", blocks[0][2])
	s.setenv("PATH=" + filepath.Dir(testerPath) + string(filepath.ListSeparator) + os.Getenv("PATH"))
	s.Expect(blocks[1][2]).To(HavePrefix(options.Program))

	output := s.command("/bin/sh", "-ec", blocks[1][2]).exits(options.ExitPassed)
	verdict := "PASS " + s.report().Verdict
	s.Expect(output).To(ContainSubstring(verdict))
	s.Expect(page).To(ContainSubstring("`" + verdict + "`"))
}
