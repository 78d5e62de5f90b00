package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"

	. "github.com/onsi/gomega"
)

// underKubetest2 starts a kubetest2 run, as far as a tester can tell.
func (s *sandbox) underKubetest2() {
	dir, err := os.MkdirTemp(s.root, "rundir")
	s.must(err)
	s.setenv("KUBETEST2_RUN_DIR="+dir, "KUBETEST2_RUN_ID=test", "ARTIFACTS="+s.artifacts)
}

// foreign is somebody's own cluster, which $KUBECONFIG names.
type foreign struct {
	*sandbox
	file, content string
	requests      atomic.Int64
}

func (s *sandbox) foreignCluster(context string) *foreign {
	f := &foreign{sandbox: s}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { f.requests.Add(1) }))
	s.t.Cleanup(server.Close)
	f.content = fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: %[1]s, clusters: [{name: %[1]s, cluster: {server: %[2]q}}],
  contexts: [{name: %[1]s, context: {cluster: %[1]s}}]}`, context, server.URL)
	f.file = s.write("kubeconfig", f.content)
	s.setenv("KUBECONFIG=" + f.file)
	return f
}

func (f *foreign) expectUntouched() {
	f.t.Helper()
	f.Expect(f.requests.Load()).To(BeZero())
	f.Expect(f.read(f.file)).To(Equal(f.content))
}
