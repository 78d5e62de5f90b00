//go:build browser

package page

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// patience bounds one exchange with Chromium, whose start is slow on a busy machine.
const patience = 2 * time.Minute

// tab drives one page over the DevTools protocol: JSON messages, each ended by a NUL, on a pair of pipes.
type tab struct {
	t        testing.TB
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	stderr   string
	session  string
	lastID   int
	loaded   bool
	// requests and problems are the URLs that the page asked for, and its exceptions and console errors.
	requests, problems []string
}

// params holds the parameters of all the commands in use.
type params struct {
	URL           string    `json:"url,omitempty"`
	TargetID      string    `json:"targetId,omitempty"`
	Flatten       bool      `json:"flatten,omitempty"`
	Expression    string    `json:"expression,omitempty"`
	ReturnByValue bool      `json:"returnByValue,omitempty"`
	AwaitPromise  bool      `json:"awaitPromise,omitempty"`
	Type          string    `json:"type,omitempty"`
	Key           string    `json:"key,omitempty"`
	KeyCode       int       `json:"windowsVirtualKeyCode,omitempty"`
	Text          string    `json:"text,omitempty"`
	Features      []feature `json:"features,omitempty"`
}

type feature struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type command struct {
	ID      int    `json:"id"`
	Session string `json:"sessionId,omitempty"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

type result struct {
	TargetID, SessionID string
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

// message is a reply or an event.
type message struct {
	ID     int
	Error  json.RawMessage
	Result result
	Method string
	Params struct {
		Request          struct{ URL string }
		Entry            struct{ Level, Text string }
		ExceptionDetails json.RawMessage
	}
}

func newTab(t testing.TB) *tab {
	t.Helper()
	binary, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium or set CHROMIUM: %v", err)
	}
	dir := t.TempDir()
	cmd := exec.Command(binary, "--headless", "--remote-debugging-pipe", "--user-data-dir="+dir, "--window-size=1280,900",
		"--no-first-run", "--disable-gpu", "--disable-dev-shm-usage", "--disable-extensions",
		"--disable-background-networking", "--disable-component-update", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	b := &tab{t: t, stderr: filepath.Join(dir, "stderr")}
	stderr, err := os.Create(b.stderr)
	b.must(err)
	defer stderr.Close()
	in, commands, err := os.Pipe()
	b.must(err)
	replies, out, err := os.Pipe()
	b.must(err)
	b.commands, b.replies, b.reader = commands, replies, bufio.NewReader(replies)
	cmd.Stderr, cmd.ExtraFiles = stderr, []*os.File{in, out}
	// Its own group, so that no child is left writing to dir while the test removes it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	b.must(cmd.Start())
	in.Close()
	out.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		commands.Close()
		replies.Close()
	})

	target := b.call("Target.createTarget", params{URL: "about:blank"})
	b.session = b.call("Target.attachToTarget", params{TargetID: target.TargetID, Flatten: true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Network", "Log"} {
		b.call(domain+".enable", params{})
	}
	return b
}

func (b *tab) must(err error) {
	b.t.Helper()
	if err != nil {
		output, _ := os.ReadFile(b.stderr)
		b.t.Fatalf("driving Chromium: %v\n%s", err, output)
	}
}

func (b *tab) receive() message {
	b.t.Helper()
	b.must(b.replies.SetReadDeadline(time.Now().Add(patience)))
	data, err := b.reader.ReadBytes(0)
	b.must(err)
	var m message
	b.must(json.Unmarshal(data[:len(data)-1], &m))
	switch {
	case m.Method == "Page.loadEventFired":
		b.loaded = true
	case m.Method == "Network.requestWillBeSent":
		b.requests = append(b.requests, m.Params.Request.URL)
	case m.Method == "Runtime.exceptionThrown":
		b.problems = append(b.problems, string(m.Params.ExceptionDetails))
	case m.Params.Entry.Level == "error":
		b.problems = append(b.problems, m.Params.Entry.Text)
	}
	return m
}

func (b *tab) call(method string, p params) result {
	b.t.Helper()
	b.lastID++
	data, err := json.Marshal(command{ID: b.lastID, Session: b.session, Method: method, Params: p})
	b.must(err)
	_, err = b.commands.Write(append(data, 0))
	b.must(err)
	for {
		m := b.receive()
		if m.ID != b.lastID {
			continue
		}
		if m.Error != nil || m.Result.ExceptionDetails != nil {
			b.t.Fatalf("%s %s: %s%s\nproblems: %q", method, p.Expression, m.Error, m.Result.ExceptionDetails, b.problems)
		}
		return m.Result
	}
}

func (b *tab) visit(url string) {
	b.t.Helper()
	b.loaded = false
	b.call("Page.navigate", params{URL: url})
	for !b.loaded {
		b.receive()
	}
}

// press sends real key events, which move the focus and press buttons as a keyboard does.
func (b *tab) press(keys ...string) {
	b.t.Helper()
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
	texts := map[string]string{"Enter": "\r", " ": " "}
	for _, key := range keys {
		b.call("Input.dispatchKeyEvent", params{Type: "keyDown", Key: key, KeyCode: codes[key], Text: texts[key]})
		b.call("Input.dispatchKeyEvent", params{Type: "keyUp", Key: key, KeyCode: codes[key]})
	}
}

// eval gives the value of a script as a list of strings. In the script, doc is the report's
// document, framed or not, and all(selector) its elements.
func (b *tab) eval(script string) []string {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", params{ReturnByValue: true, AwaitPromise: true, Expression: fmt.Sprintf(`(async () => {
		const doc = frames[0]?.document ?? document;
		const all = (selector) => [...doc.querySelectorAll(selector)];
		return [await (%s)].flat().map(String);
	})()`, script)})
	var values []string
	b.must(json.Unmarshal(reply.Result.Value, &values))
	return values
}
