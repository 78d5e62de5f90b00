package workloads

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"k8s.io/client-go/util/cert"
)

const (
	loopback = "127.0.0.1"
	// followInterval is how often a followed log is read for new lines.
	followInterval = 100 * time.Millisecond
)

// kubelet serves the one part of a kubelet's API that a process can honour: its log.
type kubelet struct {
	logFile string
	port    int32
	server  *http.Server
	serving sync.WaitGroup
}

func startKubelet(logFile string) (*kubelet, error) {
	// The API server speaks only TLS to a kubelet, and does not check its certificate.
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, err
	}
	listener, err := tls.Listen("tcp", loopback+":0", &tls.Config{Certificates: []tls.Certificate{pair}})
	if err != nil {
		return nil, err
	}
	k := &kubelet{logFile: logFile, port: int32(listener.Addr().(*net.TCPAddr).Port)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /containerLogs/", k.serveLog)
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, noNodes, http.StatusBadRequest) })
	k.server = &http.Server{Handler: routes, ErrorLog: log.New(io.Discard, "", 0)}
	k.serving.Go(func() { _ = k.server.Serve(listener) }) // It returns only when stop closes it.
	return k, nil
}

func (k *kubelet) stop() {
	_ = k.server.Close()
	k.serving.Wait()
}

func (k *kubelet) serveLog(w http.ResponseWriter, r *http.Request) {
	options := r.URL.Query()
	for _, name := range []string{"previous", "timestamps", "sinceSeconds", "sinceTime", "limitBytes"} {
		if options.Has(name) {
			http.Error(w, "--cluster=local serves the controller's log with follow and tailLines, but not with "+name, http.StatusBadRequest)
			return
		}
	}
	file, err := os.Open(k.logFile)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer file.Close()
	if options.Has("tailLines") {
		lines, _ := strconv.Atoi(options.Get("tailLines")) // The API server has checked it.
		err = seekTail(file, lines)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	copyLog(r.Context(), w, file, options.Has("follow"))
}

// seekTail moves to the start of the file's last lines.
func seekTail(file io.ReadSeeker, lines int) error {
	starts := []int64{0}
	for reader := bufio.NewReader(file); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		starts = append(starts, starts[len(starts)-1]+int64(len(line)))
	}
	_, err := file.Seek(starts[max(0, len(starts)-1-lines)], io.SeekStart)
	return err
}

// copyLog ends without a word on an error, since the reply has begun by then.
func copyLog(ctx context.Context, w http.ResponseWriter, file io.Reader, follow bool) {
	for tick := time.Tick(followInterval); ; {
		_, err := io.Copy(w, file)
		if err != nil || !follow {
			return
		}
		_ = http.NewResponseController(w).Flush() // A reader that has gone ends ctx.
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
