package podlogs

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

// play runs each story on a pod of its own. A bubble also fails if a goroutine is left in it.
func play(t *testing.T, stories map[string]func(p *fakePod)) {
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { story(newFakePod(t, Options{})) })
		})
	}
}

func TestRestarts(t *testing.T) {
	play(t, map[string]func(*fakePod){
		"each instance of a crash loop gets a file": func(p *fakePod) {
			for _, text := range []string{"a", "b", "c"} {
				p.start(text)
				p.exit()
				p.backOff()
				elapse(10 * time.Second)
			}
			p.want(0, "a")
			p.want(1, "b")
			p.want(2, "c")
		},
		"instances that were never seen say so": func(p *fakePod) {
			p.deaf = true
			for _, text := range []string{"a", "b"} {
				p.start(text)
				p.exit()
			}
			p.deaf = false
			p.start("c")
			p.close()
			p.want(0, gap)
			p.want(1, "b")
			p.want(2, "c")
		},
		"a restart that the informer has not reported does not mix two logs": func(p *fakePod) {
			p.start("a")
			p.interrupt(broken)
			p.deaf = true
			p.print("b")
			p.exit()
			p.start()
			elapse(time.Millisecond)
			p.print("c")
			p.want(0, "a", "b")
			p.close()
			p.want(1, "c")
		},
		"a stale status does not undo a newer one": func(p *fakePod) {
			p.outage()
			p.start("a")
			stale := p.pod
			p.exit()
			p.start("b")
			p.c.Observe(stale)
			elapse(time.Minute)
			p.afflict()
			p.close()
			p.want(0, "a")
			p.want(1, "b")
		},
		"a restart count that is used again loses nothing": func(p *fakePod) {
			p.start("a")
			p.exit()
			p.want(0, "a")
			p.report(func(s *corev1.ContainerStatus) { *s = corev1.ContainerStatus{Name: s.Name} })
			p.start("b")
			p.close()
			p.want(1, "b")
		},
		"a second pod of the same name gets its own folder": func(p *fakePod) {
			p.start("a")
			p.exit()
			p.want(0, "a")
			p.remove()
			p.create()
			p.start("b")
			p.close()
			p.want(0, "b")
			if first := readLines(p.t, filepath.Join(p.c.opts.Dir, "p", "c.0.log")); !slices.Equal(first, []string{"a"}) {
				p.t.Fatalf("the first pod's file has %q", first)
			}
		},
	})
}

func TestInstancesDescribesTheFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, started := t.TempDir(), time.Now()
		p := newFakePod(t, Options{Dir: dir})
		p.start("a", "b")
		elapse(time.Minute)
		p.exit()
		p.close()
		want := []Instance{{
			Pod: "p", Container: "c", Path: filepath.Join(dir, "p", "c.0.log"),
			Started: started, Ended: started.Add(time.Minute), Lines: 2,
		}}
		if diff := cmp.Diff(want, p.c.Instances()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestLinesAreRedactedAndOnDiskAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard []string
		p := newFakePod(t, Options{
			Redact: func(l []byte) []byte { // in place
				if i := bytes.Index(l, []byte("secret")); i >= 0 {
					copy(l[i:], "******")
				}
				return l
			},
			OnLine: func(_ string, l []byte) { heard = append(heard, string(l)) },
		})
		p.start("a secret", "b")
		synctest.Wait()
		want := []string{"a ******", "b"}
		if got := readLines(t, p.c.Instances()[0].Path); !slices.Equal(got, want) {
			t.Errorf("the file has %q, want %q", got, want)
		}

		p.change(func() { p.faultFor = func(bool) fault { return fault{kind: errorText, text: "a secret"} } })
		p.close()
		if !slices.Equal(heard, want) {
			t.Errorf("OnLine got %q, want %q", heard, want)
		}
		p.want(0, "a ******", "b", gap)
		if gaps := p.c.Instances()[0].Gaps; strings.Contains(gaps[0], "secret") {
			t.Errorf("the marker is not redacted: %q", gaps)
		}
	})
}

func TestAwaitSaysWhyItGaveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newFakePod(t, Options{})
		p.start("a")
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if in, err := p.c.Await(ctx, "p", "c", 0); !errors.Is(err, context.DeadlineExceeded) || in.Lines != 1 {
			t.Errorf("for a running instance, got %+v, %v", in, err)
		}
		p.close()
		if _, err := p.c.Await(t.Context(), "p", "c", 1); err == nil || !strings.Contains(err.Error(), "never seen") {
			t.Errorf("for an instance that never ran, got %v", err)
		}
	})
}

func TestCloseKeepsToItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newFakePod(t, Options{})
		p.start("a")
		p.interrupt(stalled)
		p.afflict(fault{kind: stalled})
		begun := time.Now()
		p.close()
		if took := time.Since(begun); took != 3*time.Second {
			t.Errorf("Close took %v, with a deadline of 3s", took)
		}
		p.want(0, "a", gap)
	})
}

func TestCloseReportsTheDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notAFolder := filepath.Join(t.TempDir(), "file")
		must(t, os.WriteFile(notAFolder, nil, 0o600))
		p := newFakePod(t, Options{Dir: notAFolder})
		p.start("a")
		if err := p.c.Close(t.Context()); err == nil || !strings.Contains(err.Error(), "container c in pod p") {
			t.Errorf("Close returned %v", err)
		}
		if in := p.c.Instances()[0]; len(in.Gaps) != 1 {
			t.Errorf("got %+v, want a gap", in)
		}
	})
}
