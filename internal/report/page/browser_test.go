//go:build browser

package page

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/report"
)

// serve returns the page's URL on loopback, and a count of the requests that the server gets.
func serve(t testing.TB, page string) (string, *atomic.Int32) {
	t.Helper()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/report.html", &requests
}

// show opens page, and fails the test if it throws or logs an error.
func show(t *testing.T, page, fragment string) *tab {
	t.Helper()
	url, _ := serve(t, page)
	b := newTab(t)
	b.visit(url + fragment)
	t.Cleanup(func() {
		if len(b.problems) > 0 {
			t.Errorf("the page reported %q", b.problems)
		}
	})
	return b
}

// framed escapes only the quotes, so that the page's entities are decoded once more than usual.
func framed(page string) string {
	return `<!doctype html><link rel="icon" href="data:,"><iframe width="1250" height="800" srcdoc="` +
		strings.ReplaceAll(page, `"`, "&quot;") + `"></iframe>`
}

func plain(page string) string { return page }

func (b *tab) expect(script string, want ...string) {
	b.t.Helper()
	if got := b.eval(script); !slices.Equal(got, want) {
		b.t.Errorf("%s (-want +got):\n%s", script, cmp.Diff(want, got))
	}
}

func (b *tab) expectTexts(selector string, want ...string) {
	b.t.Helper()
	b.expect(fmt.Sprintf("all(%q).map((e) => e.textContent)", selector), want...)
}

func (b *tab) expectFocus(label string) {
	b.t.Helper()
	b.expect("doc.activeElement.ariaLabel", label)
}

func TestHostileTextStaysText(t *testing.T) {
	shown := strings.NewReplacer("\x00", `\u0000`, "\x1b", `\u001b`, "\r", `\u000d`, "\x7f", `\u007f`,
		"\u0085", `\u0085`, "\u202e", `\u202e`, "\xff", "\ufffd").Replace(hostile)
	const (
		open = "all('.spec')[0].click()"
		tags = "all('*').map((e) => e.tagName)"
	)
	for name, wrap := range map[string]func(string) string{"plain": plain, "srcdoc": framed} {
		t.Run(name, func(t *testing.T) {
			b := show(t, wrap(render(t, poisoned("HARMLESS"))), "")
			b.eval(open)
			wantTags, wantText := b.eval(tags), b.eval("all('main')[0].textContent")[0]

			url, _ := serve(t, wrap(render(t, poisoned(hostile))))
			b.visit(url)
			b.eval(open)
			b.expect(tags, wantTags...)
			b.expect("all('main')[0].textContent", strings.ReplaceAll(wantText, "HARMLESS", shown))
			b.expectTexts("h1, blockquote, #matrix tbody th, .events .text", shown, shown, shown, shown, shown, shown)
		})
	}
}

func TestNoRequestIsMade(t *testing.T) {
	url, served := serve(t, render(t, sample()))
	b := newTab(t)
	b.visit(url)
	b.eval("all('.spec, summary').forEach((e) => e.click())")
	b.eval("new Promise(requestAnimationFrame)")
	asked := slices.DeleteFunc(b.requests, func(url string) bool { return url == "data:," })
	if !slices.Equal(asked, []string{url}) || len(b.problems) > 0 {
		t.Errorf("the page asked for %q and reported %q", asked, b.problems)
	}

	// The policy stops a mistake in the scripts, too.
	b.expect("fetch('/leak').then(() => 'sent', () => 'blocked')", "blocked")
	b.eval("new Promise((done) => Object.assign(new Image(), {onerror: done, src: '/leak'}))")
	if n := served.Load(); n != 1 {
		t.Errorf("the server got %d requests, want only that for the page", n)
	}
}

func TestKeyboard(t *testing.T) {
	for name, wrap := range map[string]func(string) string{"plain": plain, "srcdoc": framed} {
		t.Run(name, func(t *testing.T) {
			b := show(t, wrap(render(t, sample())), "")
			b.eval("all('input')[0].focus()")
			b.expectFocus("Search the specs")
			b.press("Tab", "Tab")
			b.expectFocus("listener/weights/applied: passed")
			b.press("ArrowRight", "ArrowDown")
			b.expectFocus("rule/tags/ignored: inconclusive")

			b.press("ArrowUp", "Enter")
			b.expectFocus("Timeline of listener/weights/ignored")
			b.expect("all('[aria-expanded=true]').length", "1")
			b.press("Escape")
			b.expectTexts(".timeline, [aria-expanded=true]")
			b.expectFocus("listener/weights/ignored: failed")

			b.press("ArrowLeft", " ")
			b.expectTexts(".timeline h3", "listener/weights/applied")
			b.press("Tab", "Enter")
			b.expectTexts(".timeline")

			b.press("Tab")
			b.expectFocus("feature/gate-off: skipped")
		})
	}
}

func TestAddressOpensTimeline(t *testing.T) {
	b := show(t, render(t, sample()), "#listener/weights/ignored")
	b.expectTexts(".timeline .reason", "The controller wrote the declared weights back.")
	b.expectTexts(".trial h4", "Trial ignored", "Control control")
	b.expect("new Set(all('.trial').map((e) => e.getBoundingClientRect().top)).size", "1")
	b.expectTexts(".columns > :first-child dd", "[100,0]", "[30,70]", "[100,0]")
	b.expectTexts(".columns > :first-child [data-type=write] > *", "+2.50 s", "AWS write", "ModifyListener controller, call 42")

	const goTo = "new Promise((done) => { onhashchange = done; location.hash = %q; })"
	b.eval(fmt.Sprintf(goTo, "traffic%2Fcanary"))
	b.expectTexts(".timeline h3", "traffic/canary")
	b.press("Escape")
	b.expect("location.hash", "")
	b.eval(fmt.Sprintf(goTo, "no-such-spec%"))
	b.expectTexts(".timeline")
	b.press("Enter")
	b.expect("location.hash", "#traffic/canary")
}

func TestSections(t *testing.T) {
	b := show(t, render(t, sample()), "")
	b.expect("all('section').map((e) => e.id)",
		"diagnoses", "findings", "gaps", "notices", "repeat", "coverage", "matrix", "others", "traffic", "phases", "instances", "settings")
	b.expectTexts("#diagnoses .diagnosis > *", "The controller restarted.", "panic: nil map", "Log: controller_logs/0.log")
	b.expectTexts(".matrix thead th", "Scenario", "applied", "quiet", "reverted", "ignored", "edit-retained", "unrelated-edit", "resumed")
	b.expectTexts(".matrix tbody tr:nth-child(2) > *", "rule/priority", "✓passed", "·", "◆known-defect", "·", "·", "·", "–skipped")
	b.expectTexts(".others tbody th", "feature/gate-off", "traffic/canary")
	b.expectTexts(".traffic .count", "200 (100%)", "0", "0", "50 (25%)", "140 (70%)", "10 (5%)", "0", "0", "0")
	b.expect("all('.bar').map((e) => `${e.style.left}+${e.style.width}`)", "0%+25%", "10%+30%", "50%+50%", "40%+30%", "75%+25%")
	b.expectTexts(".gap", "Gap in the log: the log was rotated")
	b.expectTexts("#settings dd:nth-of-type(6)", "4611686018427387905")
}

func TestComparisonLeads(t *testing.T) {
	b := show(t, framed(render(t, reviewed())), "")
	b.expect("all('section').slice(0, 2).map((e) => e.id)", "comparison", "findings")
	b.expectTexts(".changes h3", "1 regressed", "1 fixed", "2 changed")
	b.expectTexts(".changes .prose", "Listener loses a drift that was to stay")
	b.expectTexts(".transition", "passes → fails as drift-lost", "fails as not-applied → passes", "other writes", "other writes")
	b.expectTexts(".group > details > summary", "1 more with the same difference")
	b.expectTexts("[open] .removed, [open] .added", "-   Port: 80\n", "+   Port: 81\n")
	b.eval("all('.changes .link')[1].click()")
	b.expectTexts(".timeline h3", "listener/weights/applied")
}

func TestFindingsLead(t *testing.T) {
	r := reviewed()
	r.Comparison = nil
	b := show(t, render(t, r), "")
	b.expectTexts("#findings h2, #findings > .card .harm, #findings > .card .title, .known > summary",
		"2 findings, 1 confirmed", "other", "Listener loses a drift that was to stay unconfirmed", "loops or sticks", "Rule cannot be created ", "1 known already")
	b.expectTexts("#gaps tbody tr > *", "Listener.alpnPolicy", "1 leaf", "no values", "add a hint")
	b.expect("all('#gaps')[0].getBoundingClientRect().bottom < innerHeight", "true")

	b.press("Tab", "Enter")
	b.expectTexts(".finding[open] dd, .finding[open] pre", "It stays.", "It went.", "unconfirmed: it passes on store", "kubectl apply", "kubectl delete")
	b.press("Tab", "Enter")
	b.expectTexts(".timeline h3", "listener/weights/ignored")
}

func TestCoverageIsATreeOfLeaves(t *testing.T) {
	b := show(t, render(t, sample()), "")
	b.expectTexts(".kind > summary", "Listener3 of 5 leaves proved, 1 faulty", "TargetGroup0 of 0 leaves proved")
	b.eval("all('.kind > summary')[0].click()")
	// A branch whose leaves are all sound stays folded.
	b.expect("all('#coverage summary, #coverage li:not(:has(details))').filter((e) => e.checkVisibility()).slice(1, -1).map((e) => e.textContent)",
		"defaultActions3 of 4 leaves proved, 1 faulty", "forward1 of 2 leaves proved, 1 faulty", "○arn unproved", "✕weight faulty",
		"redirect2 of 2 leaves proved", "○alpnPolicy unproved: not learned: no values")
}

func TestSearchAndFilterInALargeRun(t *testing.T) {
	b := show(t, render(t, large()), "")
	const enter = "Object.assign(all(%q)[0], {value: %q}).dispatchEvent(new Event('input'))"
	b.eval(fmt.Sprintf(enter, "input", "FIELD-99 quiet"))
	b.expectTexts("[role=status]", "11 of 3000 specs")
	b.eval(fmt.Sprintf(enter, "input", "field-9"))
	b.eval(fmt.Sprintf(enter, "select", "failed"))
	b.expectTexts(".matrix tbody tr:not([hidden]) th", "kind/field-900", "kind/field-933", "kind/field-966")
	b.eval("all('#findings .link')[0].click()")
	b.expect("all('.events li').length", "40")
}

func TestCommand(t *testing.T) {
	command := &report.Command{Line: "pytest", Output: "1 failed\n", Calls: sampleTrial("").Events[4:5]}
	b := show(t, render(t, &report.Report{Command: command}), "")
	b.expectTexts("#command pre, #command .text", "pytest", "1 failed\n", "ModifyListener")
}

func TestEmptyReport(t *testing.T) {
	b := show(t, render(t, &report.Report{}), "#listener/weights/ignored")
	b.expectTexts("h1, h2, #matrix p", "No verdict", "Scenarios", "No spec ran.", "Settings")
	b.expect("/NaN|undefined|null|Infinity/.test(all('main')[0].textContent)", "false")
}

func TestDarkMode(t *testing.T) {
	b := show(t, render(t, sample()), "")
	const lightText = "parseInt(getComputedStyle(doc.body).color.slice(4)) > parseInt(getComputedStyle(doc.body).backgroundColor.slice(4))"
	for scheme, want := range map[string]string{"light": "false", "dark": "true"} {
		b.call("Emulation.setEmulatedMedia", params{Features: []feature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.expect(lightText, want)
	}
}

// BenchmarkLargePage measures, in the page itself, how long a run of 3,000 specs takes to open and to search.
func BenchmarkLargePage(b *testing.B) {
	page := render(b, large())
	url, _ := serve(b, page)
	tab := newTab(b)
	// A task that is queued in an animation frame runs once that frame has been laid out and painted.
	const painted = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - %s))))"
	milliseconds := func(script string) float64 {
		elapsed, err := strconv.ParseFloat(tab.eval(script)[0], 64)
		if err != nil {
			b.Fatal(err)
		}
		return elapsed
	}
	var open, search float64
	for b.Loop() {
		tab.visit(url)
		open += milliseconds(fmt.Sprintf(painted, "0"))
		search += milliseconds("(window.start = performance.now(), Object.assign(all('input')[0], {value: 'field-9'}).dispatchEvent(new Event('input')), " +
			fmt.Sprintf(painted, "start") + ")")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(open/float64(b.N), "open-ms")
	b.ReportMetric(search/float64(b.N), "search-ms")
	b.ReportMetric(float64(len(page))/1e6, "MB")
}
