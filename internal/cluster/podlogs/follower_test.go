package podlogs

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestInterruptions(t *testing.T) {
	play(t, map[string]func(*fakePod){
		"a stalled follow is bypassed within two seconds, then replaced": func(p *fakePod) {
			p.start("a")
			p.interrupt(stalled)
			p.print("b")
			elapse(2 * quietPeriod)
			p.wantSoFar(2)
			elapse(quietPeriod + maxRetry)
			p.print("c")
			synctest.Wait()
			p.wantSoFar(3)
		},
		"a follow that is only slow is kept, and so outlasts the pod": func(p *fakePod) {
			p.start("a")
			p.interrupt(stalled)
			p.print("b")
			elapse(2 * quietPeriod)
			p.interrupt(healthy)
			p.print("c")
			p.exit()
			p.remove()
			p.want(0, "a", "b", "c")
		},
		"an outage is waited out, even if it ends on an error that would be final": func(p *fakePod) {
			p.outage()
			p.start("a")
			p.exit()
			elapse(time.Minute)
			noLog := fault{kind: errorText, text: "failed to open log file"}
			p.afflict(noLog, noLog, noLog)
			p.want(0, "a")
		},
		"a log that is gone says so": func(p *fakePod) {
			p.deaf = true
			p.start("a")
			p.deaf, p.logs = false, nil
			p.exit()
			p.want(0, gap)
		},
		"a reply that is cut before its first byte is not an empty log": func(p *fakePod) {
			p.cutFirstCatchUp(0)
			p.start("a")
			p.exit()
			p.want(0, "a")
		},
		"a reply that is cut in a line is not the container's last words": func(p *fakePod) {
			p.cutFirstCatchUp(len(stamp(time.Now())) + 2)
			p.start("whole")
			p.exit()
			p.want(0, "whole")
		},
	})
}

func (p *fakePod) wantSoFar(lines int64) {
	p.t.Helper()
	if in := p.c.Instances()[0]; in.Lines != lines || len(in.Gaps) > 0 {
		p.t.Fatalf("got %+v, want %d lines and no gap", in, lines)
	}
}

// cutFirstCatchUp also stalls every follow, so that the file depends on the catch-ups.
func (p *fakePod) cutFirstCatchUp(after int) {
	cuts := []fault{{kind: cutCleanly, after: after}}
	p.faultFor = func(follow bool) fault {
		if follow {
			return fault{kind: stalled}
		}
		return pop(&cuts)
	}
}

func TestRotation(t *testing.T) {
	play(t, map[string]func(*fakePod){
		"a follow crosses it": func(p *fakePod) {
			p.start("a")
			synctest.Wait()
			p.print("b")
			p.rotate()
			p.print("c")
			p.exit()
			p.want(0, "a", "b", "c")
		},
		"an empty new file is no gap at the exit": func(p *fakePod) {
			p.start("a")
			synctest.Wait()
			p.rotate()
			elapse(time.Minute)
			p.exit()
			p.want(0, "a")
		},
		"an empty new file is no gap at Close": func(p *fakePod) {
			p.start("a")
			synctest.Wait()
			p.rotate()
			p.close()
			p.want(0, "a")
		},
		"during a stall it leaves a gap": func(p *fakePod) {
			p.start("a")
			p.interrupt(stalled)
			p.print("lost")
			p.rotate()
			p.print("c")
			elapse(10 * time.Second)
			p.close()
			p.want(0, "a", gap, "c")
		},
		"during a stall it leaves a gap, even if nothing follows": func(p *fakePod) {
			p.start("a")
			p.interrupt(stalled)
			p.print("lost")
			p.rotate()
			p.exit()
			p.want(0, "a", gap)
		},
	})
}

func TestDeletion(t *testing.T) {
	play(t, map[string]func(*fakePod){
		"an open follow outlasts a forced deletion": func(p *fakePod) {
			p.start("a")
			synctest.Wait()
			p.remove()
			elapse(2 * time.Second)
			p.print("b")
			p.change(func() { p.current.exited = true })
			p.want(0, "a", "b")
		},
		"a broken follow leaves a gap": func(p *fakePod) {
			p.start("a")
			p.interrupt(broken)
			synctest.Wait()
			p.print("lost")
			p.deaf = true
			p.exit()
			p.remove()
			p.want(0, "a", gap)
		},
		"a follow that ended before a forced deletion leaves a gap": func(p *fakePod) {
			p.start("a")
			p.interrupt(cutCleanly)
			synctest.Wait()
			p.print("lost")
			p.remove()
			p.want(0, "a", gap)
		},
	})
}

func TestOddLines(t *testing.T) {
	play(t, map[string]func(*fakePod){
		"none": func(p *fakePod) {
			p.start()
			p.exit()
			p.want(0)
		},
		"last words without a newline": func(p *fakePod) {
			p.start("a")
			p.write(chunk{time.Now().Add(time.Millisecond), "b"})
			p.exit()
			p.want(0, "a", "b")
		},
		"one over the limit is cut, and says so": func(p *fakePod) {
			long := strings.Repeat("x", maxLine)
			p.start(long, "b")
			p.exit()
			p.want(0, long[len(stamp(time.Now())):], gap, "b")
		},
	})
}
