package podlogs

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

// A fixed seed makes a failure in CI repeatable. Explore with -rapid.seed=0 -rapid.checks=10000.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

var kubeletErrors = []string{
	"unable to retrieve container logs for containerd://1",
	`failed to try resolving symlinks in path "/var/log/pods/p/c/0.log": no such file or directory`,
	`failed to open log file "/var/log/pods/p/c/0.log"` + "\n",
	"failed to create fsnotify watcher: too many open files",
}

var (
	// A container may well print one text many times, or text that looks like the kubelet's.
	anyText = rapid.SampledFrom([]string{
		"", "same", "same", "same", "other", "carriage return\r", "\xff\x00",
		kubeletErrors[0], "2000-01-01T00:00:00.000000000Z stamped", strings.Repeat("long", 20<<10),
	})
	anyPause = rapid.SampledFrom([]time.Duration{0, 0, 0, 1, time.Millisecond, 300 * time.Millisecond, time.Second, 4 * time.Second})
	// Stdout and stderr are stamped separately, so a line can bear an earlier time than the last.
	anyLag   = rapid.SampledFrom([]time.Duration{0, 0, 0, 1, 900 * time.Millisecond})
	anyFault = rapid.Custom(func(t *rapid.T) fault {
		return fault{
			kind:  faultKind(rapid.IntRange(int(healthy), int(errorText)).Draw(t, "kind")),
			after: rapid.OneOf(rapid.IntRange(0, 400), rapid.IntRange(0, 200<<10)).Draw(t, "after"),
			text:  rapid.SampledFrom(kubeletErrors).Draw(t, "text"),
		}
	})
	anyInterruption = rapid.SampledFrom([]faultKind{cutCleanly, broken, stalled})
)

// printSlowly writes text as the runtime does: in chunks of 16 KiB, each with its own time.
func (p *fakePod) printSlowly(t *rapid.T, text string, lag time.Duration) {
	for len(text) > 16<<10 {
		p.write(chunk{time.Now().Add(-lag), text[:16<<10]})
		text = text[16<<10:]
		elapse(anyPause.Draw(t, "pause in a line"))
	}
	p.write(chunk{time.Now().Add(-lag), text + "\n"})
}

// afflictAtRandom never cuts two catch-ups cleanly in a row. If those ended at the same byte,
// nothing could tell that from the end of the log.
func (p *fakePod) afflictAtRandom(t *rapid.T) {
	follows := rapid.SliceOfN(anyFault, 0, 12).Draw(t, "faults of follows")
	catchUps := slices.CompactFunc(rapid.SliceOfN(anyFault, 0, 12).Draw(t, "faults of catch-ups"),
		func(a, b fault) bool { return a.kind == cutCleanly && b.kind == cutCleanly })
	p.faultFor = func(follow bool) fault {
		if follow {
			return pop(&follows)
		}
		return pop(&catchUps)
	}
}

func TestEveryLineIsSavedOnceWhateverBefallsTheStreams(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			p := newFakePod(t, Options{})
			p.afflictAtRandom(t)
			p.start()
			var printed []string
			for range rapid.IntRange(0, 40).Draw(t, "lines") {
				text := anyText.Draw(t, "text")
				p.printSlowly(t, text, anyLag.Draw(t, "lag"))
				printed = append(printed, text)
				if rapid.IntRange(0, 4).Draw(t, "interrupt") == 4 {
					p.interrupt(anyInterruption.Draw(t, "how"))
				}
				elapse(anyPause.Draw(t, "pause"))
			}
			p.afflict()
			if rapid.Bool().Draw(t, "exits") {
				p.exit()
			} else {
				elapse(requestTimeout) // for a probe that has stalled
				p.close()
			}
			p.want(0, printed...)
		})
	})
}

func TestWhatIsLostIsMarked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			p := newFakePod(t, Options{})
			p.start("0")
			elapse(time.Second) // a rotation before the first line is read cannot be noticed
			p.change(func() { p.afflictAtRandom(t) })
			last := rapid.IntRange(1, 40).Draw(t, "lines")
			for n := 1; n <= last; n++ {
				switch rapid.IntRange(0, 5).Draw(t, "event") {
				case 4:
					p.interrupt(anyInterruption.Draw(t, "how"))
				case 5:
					p.rotate()
				}
				p.printSlowly(t, fmt.Sprint(n), anyLag.Draw(t, "lag"))
				if pause := anyPause.Draw(t, "pause"); pause > 0 {
					elapse(pause)
				}
			}
			synctest.Wait()
			p.exit()

			saved := p.saved(0)
			next, marked := 0, false
			for _, l := range append(saved, fmt.Sprint(last+1)) {
				var n int
				if l == gap {
					marked = true
					continue
				}
				if _, err := fmt.Sscan(l, &n); err != nil || n < next || n > next && !marked {
					t.Fatalf("got %q in place of %d, in %q, of 0 to %d", l, next, saved, last)
				}
				next, marked = n+1, false
			}
		})
	})
}

func TestResumptionYieldsExactlyTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now, log := time.Unix(1e9, 0), make([]line, rapid.IntRange(1, 60).Draw(t, "lines"))
		for i := range log {
			now = now.Add(anyPause.Draw(t, "pause"))
			log[i] = line{at: now.Add(-anyLag.Draw(t, "lag")), text: []byte(anyText.Draw(t, "text"))}
		}
		had := rapid.IntRange(1, len(log)).Draw(t, "had")
		var at cursor
		for _, l := range log[:had] {
			at = at.after(l)
		}
		r := resume(at)
		for i, l := range log {
			want := repeat
			if i >= had {
				want = next
			}
			if l.at.Before(at.since()) {
				if want == next {
					t.Fatalf("sinceTime hides line %d, which is new", i)
				}
			} else if got := r.judge(l); got != want {
				t.Fatalf("line %d has verdict %d, want %d", i, got, want)
			}
		}
	})
}
