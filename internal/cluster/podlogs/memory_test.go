package podlogs

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const linesPerMiB = 4 << 10

// heapWhileSaving saves a log, and returns the most heap that was live meanwhile.
func heapWhileSaving(tb testing.TB, mib int) uint64 {
	lines := mib * linesPerMiB
	kubelet := &generatingKubelet{lines: lines}
	kubelet.pod = podWith(corev1.ContainerStatus{ContainerID: "a", State: running})
	var saved, peak atomic.Uint64
	c := newCollector(tb, kubelet, Options{OnLine: func(string, []byte) {
		if saved.Add(1)%uint64(lines/4) == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			peak.Store(max(peak.Load(), stats.HeapAlloc))
		}
	}})
	c.Observe(kubelet.pod)
	must(tb, c.Close(tb.Context()))
	if in := c.Instances()[0]; in.Lines != int64(lines) || len(in.Gaps) > 0 {
		tb.Fatalf("got %+v, want %d lines", in, lines)
	}
	return peak.Load()
}

func TestMemoryDoesNotGrowWithTheLog(t *testing.T) {
	// Keeping even a timestamp for each line would take more than this margin.
	if small, large := heapWhileSaving(t, 1), heapWhileSaving(t, 16); large > small+1<<20 {
		t.Errorf("the live heap was %d bytes for 1 MiB of log, and %d for 16 MiB", small, large)
	}
}

func BenchmarkSave(b *testing.B) {
	for _, mib := range []int{1, 16, 256} {
		b.Run(fmt.Sprint(mib, "MiB"), func(b *testing.B) {
			b.SetBytes(int64(mib) << 20)
			var peak uint64
			for b.Loop() {
				peak = max(peak, heapWhileSaving(b, mib))
			}
			b.ReportMetric(float64(peak)/(1<<10), "live-heap-KiB")
		})
	}
}

// generatingKubelet makes up its log as it goes, a line for each millisecond, and so holds none of it.
type generatingKubelet struct {
	fakeKubelet
	lines int
}

func (k *generatingKubelet) RoundTrip(req *http.Request) (*http.Response, error) {
	if !strings.HasSuffix(req.URL.Path, "/log") {
		return k.fakeKubelet.RoundTrip(req)
	}
	log := &generatedLog{end: k.lines}
	if since, err := time.Parse(time.RFC3339, req.URL.Query().Get("sinceTime")); err == nil {
		log.next = max(0, int(since.Sub(began).Milliseconds()))
	}
	return respond(http.StatusOK, log), nil
}

type generatedLog struct {
	next, end int
	line      strings.Reader
}

var filler = strings.Repeat("x", 1<<20/linesPerMiB-1) + "\n"

func (g *generatedLog) Read(p []byte) (int, error) {
	if g.line.Len() == 0 && g.next < g.end {
		g.line.Reset(stamp(began.Add(time.Duration(g.next)*time.Millisecond)) + filler)
		g.next++
	}
	return g.line.Read(p)
}
