//go:build kind

package test

import (
	"os"
	"testing"

	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
)

func onKind(args ...string) []string {
	return append(args, "--cluster=kind", "--node-image="+os.Getenv("NODE_IMAGE"))
}

func BenchmarkKind(b *testing.B) {
	measure(b, func(s *sandbox, f figures) {
		bare := seconds(func() { s.must(upKind(b, kindcluster.Config{}, s.path("kubeconfig")).Delete(b.Context())) })
		s.measureWhole(f, bare, onKind(s.releasedSpecs())...)
	})
}

func BenchmarkKindCrash(b *testing.B) {
	measure(b, func(s *sandbox, f figures) { s.measureCrash(f, onKind()...) })
}

func BenchmarkKindTraffic(b *testing.B) {
	measure(b, func(s *sandbox, f figures) {
		s.startBuilt(onKind("--focus-regex=^traffic/")...).exits(0)
		f.add("specs-s", phaseSeconds(s.report(), "specs"))
	})
}
