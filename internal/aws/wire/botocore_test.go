//go:build moto

package wire

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/document"
)

// moto's environment has botocore, which shares no code with smithy-go.
func TestEveryRequestOfBotocoresIsUnderstood(t *testing.T) {
	type call struct {
		Service, Action string
		Input           document.Object
	}
	g := NewWithT(t)
	var calls []call
	var lines bytes.Buffer
	for _, name := range append([]string{"apigateway", "cloudfront", "dynamodb", "eks", "rds", "sns"}, oneOfEach...) {
		for action, operation := range MustLoad(name).Service().Operations {
			calls = append(calls, call{name, action, sampleInput(operation)})
			g.Expect(json.NewEncoder(&lines).Encode(calls[len(calls)-1])).To(Succeed())
		}
	}
	python := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(os.Getenv("MOTO_SERVER")), "python"), "testdata/serialize.py")
	python.Stdin, python.Stderr = &lines, os.Stderr
	output, err := python.Output()
	g.Expect(err).NotTo(HaveOccurred())

	requests := json.NewDecoder(bytes.NewReader(output))
	for _, c := range calls {
		var sent struct {
			Method, URL string
			Header      map[string]string
			Body        []byte
		}
		g.Expect(requests.Decode(&sent)).To(Succeed())
		request := httptest.NewRequest(sent.Method, sent.URL, nil)
		for name, value := range sent.Header {
			request.Header.Set(name, value)
		}
		codec := MustLoad(c.Service)
		expectDecoded(t, c.Service, codec.Service().Operations[c.Action], c.Input, codec.DecodeRequest(request, sent.Body))
	}
	t.Logf("decoded %d requests", len(calls))
}
