package health

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/report"
)

func write(b *Logbook, path string, lines ...string) *Logbook {
	for _, line := range lines {
		b.Line(path, []byte(line))
	}
	return b
}

func TestLastWords(t *testing.T) {
	for _, tc := range []struct{ lines, want []string }{
		{nil, nil},
		{[]string{"1", "2", "3", "4", "5", " ", `{"level":"debug","msg":"6"}`}, []string{"2", "3", "4", "5"}},
		{[]string{"1", "panic: boom", "panic: again", "goroutine 1 [running]:", "a()", "b()", "c()"}, []string{"panic: boom"}},
		{[]string{"fatal error: concurrent map writes", "goroutine 1 [running]:"}, []string{"fatal error: concurrent map writes"}},
	} {
		book := write(write(&Logbook{}, "log", tc.lines...), "other", "panic: elsewhere")
		if got := book.LastWords("log"); !slices.Equal(got, tc.want) {
			t.Errorf("the last words of %q are %q; want %q", tc.lines, got, tc.want)
		}
	}
}

func TestErrorsAreThoseOfTheLatestLog(t *testing.T) {
	want := []string{`{"level":"error","msg":"a"}`, `{"level":"info","error":"b"}`, "E1225 08:00:00.000000 1 reflector.go:1] forbidden"}
	book := write(write(&Logbook{}, "old", `{"level":"error"}`), "new", append(want, `{"level":"info"}`, "I1225 08:00:00 fine", "Ended well")...)
	if got, path := book.Errors(); !slices.Equal(got, want) || path != "new" {
		t.Errorf("got %q in %s; want %q in new", got, path, want)
	}
}

func TestRecoveredPanic(t *testing.T) {
	const (
		head  = `{"level":"error","ts":"2026-01-02T03:04:05.000Z","msg":"Observed a panic","panic":"nil map"`
		stack = `,"stacktrace":"goroutine 7 [running]:\nlogPanic()\n\tk8s.io/apimachinery/runtime.go:1 +0x1\npanic({0x1?, 0x2?})\n\truntime/panic.go:2 +0x2\n` +
			`runtime.mapassign()\n\t/usr/local/go/src/runtime/map.go:3 +0x3\n`
		klog = `E0102 03:04:05.000000 1 panic.go:1] "Observed a panic" panic="nil map"`
	)
	for _, tc := range []struct {
		name, line string
		want       []string
	}{
		{"structured", head + stack + `sdkFind(0x1)\n\tpkg/sdk.go:42 +0x4\nmain()\n\tmain.go:5 +0x5\n"}`, []string{head + "}", "at pkg/sdk.go:42"}},
		{"in an inlined function", head + stack + `tags(...)\n\tpkg/hooks.go:7\nsdkFind(0x1)\n\tpkg/sdk.go:42 +0x4\n"}`, []string{head + "}", "at pkg/hooks.go:7"}},
		{"klog", klog, []string{klog}},
		{"only mentioned", `{"level":"info","msg":"updated","diff":"Observed a panic"}`, nil},
	} {
		var got, want *report.Diagnosis
		write(&Logbook{OnPanic: func(d *report.Diagnosis) { got = d }}, "log", tc.line)
		if tc.want != nil {
			want = &report.Diagnosis{Summary: "the controller recovered from a panic", Quotes: tc.want, Log: "log"}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tc.name, diff)
		}
	}
}

func TestAbout(t *testing.T) {
	const failure = `{"level":"error","ts":"2026-01-02T03:04:05.006Z","msg":"Reconciler error","controllerKind":"Rule","name":"a","error":"denied"}`
	book := write(&Logbook{}, "log",
		`{"level":"debug","ts":"2026-01-02T03:04:05.006Z","msg":"entered","kind":"Rule","name":"a"}`,
		`{"level":"info","ts":"2026-01-02T03:04:05.006Z","msg":"created","kind":"Listener","name":"a"}`,
		`{"level":"info","ts":"2026-01-02T03:04:05.006Z","msg":"changed","kind":"Rule","name":"a","diff":[{"A":1}]}`,
		failure, failure,
		// As a process, the controller logs in the machine's time zone.
		`{"level":"info","ts":"2026-01-02T08:34:05.006+0530","msg":"updated","kind":"Rule","name":"a"}`,
		`{"level":"info","ts":"2026-01-02T04:04:05.006+01:00","msg":"deleted","kind":"Rule","name":"a"}`,
	)
	var want []report.Event
	for _, text := range []string{`info: changed [{"A":1}]`, "error: Reconciler error denied", "info: updated", "info: deleted"} {
		want = append(want, report.Event{Time: time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC), Type: report.LogEvent, Text: text})
	}
	want[0].Differences = []report.Difference{{InSpec: "1"}}
	if diff := cmp.Diff(want, book.About("Rule/a")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLogbookIsBounded(t *testing.T) {
	book, long := &Logbook{}, strings.Repeat("x", 10*maxLineBytes)
	say := func(kind, name, text string) {
		write(book, "log", fmt.Sprintf(`{"level":"error","kind":%q,"name":%q,"msg":%q}`, kind, name, text))
	}
	for i := range 2 * maxAboutResource {
		say("Rule", "busy", fmt.Sprint(long, i))
	}
	if got := book.About("Rule/busy"); len(got) != maxAboutResource || !strings.HasSuffix(got[len(got)-1].Text, fmt.Sprint(2*maxAboutResource-1)) {
		t.Errorf("it kept %d events of one resource; want the last %d", len(got), maxAboutResource)
	}
	say(long, long, long)
	for i := range maxAboutAll {
		say("Rule", fmt.Sprint(i), "failed")
	}
	events := 0
	for key, about := range book.about {
		if events += len(about); max(len(key), len(about[0].Text)) > 2*maxLineBytes {
			t.Errorf("it kept a key of %d bytes with a text of %d", len(key), len(about[0].Text))
		}
	}
	if errs, _ := book.Errors(); events != maxAboutAll || len(errs) != maxQuotes {
		t.Errorf("it kept %d events and %d errors; want %d and %d", events, len(errs), maxAboutAll, maxQuotes)
	}
}

func TestClip(t *testing.T) {
	const traced = `{"error":"denied","stacktrace":"a\nb"}`
	line := []byte(traced)
	if got := clip(line); got != `{"error":"denied"}` || string(line) != traced {
		t.Errorf("clip gives %s, and leaves the log's line as %s", got, line)
	}
	for pad := range 3 { // each cut falls inside a character at some length
		edge := strings.Repeat("-", pad)
		got := clip([]byte("start" + edge + strings.Repeat("€", maxLineBytes) + edge + "end"))
		if len(got) > maxLineBytes+len(" … ") || !utf8.ValidString(got) || !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") {
			t.Errorf("clip gives %d bytes: %q", len(got), got)
		}
	}
}

func TestDifferencesAreThoseOfAGenerationUpToTheDeletion(t *testing.T) {
	line := func(name string, generation int, field string) string {
		return fmt.Sprintf(`{"level":"info","msg":"desired resource state has changed","kind":"Role","name":%q,"generation":%d,"diff":[{"Path":{"Parts":["Spec",%q]}}]}`, name, generation, field)
	}
	book := &Logbook{}
	differences := book.Differences("Role/a")
	write(book, "log", line("a", 1, "Policies"), line("a", 2, "Path"), line("b", 2, "Tags"))

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if paths, err := differences(ended, 2); err == nil {
		t.Errorf("got %q from a log that may have more to come", paths)
	}
	write(book, "log", `{"level":"info","msg":"deleted resource","kind":"Role","name":"a"}`, line("a", 3, "Name"))
	if paths, err := differences(t.Context(), 2); err != nil || !slices.Equal(paths, []string{"Spec.Path"}) {
		t.Errorf("got %q and %v; want only Spec.Path", paths, err)
	}
}
