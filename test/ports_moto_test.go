//go:build moto

package test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/report"
)

func TestStandInStartsThoughAStrangerTakesAPort(t *testing.T) {
	s := newSandbox(t)
	program, err := moto.Find()
	s.must(err)
	s.losePort(s.path("moto_server"), program)
	t.Setenv("MOTO_SERVER", s.path("moto_server"))

	server, err := moto.Start(t.Context(), moto.Config{Artifacts: s.artifacts, Fail: func(d *report.Diagnosis) { t.Error(d) }})
	s.must(err)
	t.Cleanup(func() { _ = server.Stop() })
	sts := wire.MustLoad("sts")
	s.Expect(sts.Client(cloud.DirectConfig(server.Forwarder(t.Context(), sts))).Call(t.Context(), "GetCallerIdentity", nil)).To(HaveKey("Account"))
}
