package health

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// What a Logbook keeps is bounded, however much the controller says.
const (
	maxLineBytes     = 700
	maxQuotes        = 4
	maxAboutResource = 40
	maxAboutAll      = 20_000
)

// Logbook remembers the lines of the controller's logs that can explain a failure.
// It is safe for concurrent use.
type Logbook struct {
	// OnPanic, if set, is told of each panic that the controller recovered from.
	OnPanic func(*report.Diagnosis)

	mu     sync.Mutex
	files  map[string]*excerpt
	latest string
	about  map[string][]report.Event
	events int
	trails map[string]*trail

	divert func(name string, cause report.Panic) (taken bool)
}

type excerpt struct {
	last, errors []string
	// fatal is the first line of a Go crash, which its stack traces would push out of last.
	fatal string
}

// entry is the part of a structured line that matters here.
type entry struct {
	Level, Msg, Error, Panic string
	Time                     string `json:"ts"`
	// ACK's runtime names a resource by kind, and controller-runtime by controllerKind.
	Kind, ControllerKind, Name string
	Generation                 int64
	Diff                       json.RawMessage
}

// time reads zap's ISO 8601, whose offset from UTC lacks the colon that RFC 3339 has.
func (e entry) time() time.Time {
	at, err := time.Parse("2006-01-02T15:04:05Z0700", e.Time)
	if err != nil {
		at, _ = time.Parse(time.RFC3339, e.Time)
	}
	return at
}

// Line takes note of one line of the log at path, inside the artifacts folder.
func (b *Logbook) Line(path string, line []byte) {
	if bytes.HasPrefix(line, []byte(`{"level":"debug"`)) || len(bytes.TrimSpace(line)) == 0 {
		return
	}
	var e entry
	_ = json.Unmarshal(line, &e) // any other line is still a line
	quote := clip(line)
	b.remember(path, quote, e)
	recovered := strings.HasPrefix(e.Msg, "Observed a panic") || e.Msg == "" && bytes.Contains(line, []byte("Observed a panic"))
	if !recovered {
		return
	}
	cause, quotes := report.Panic{Value: e.Panic, Site: panicSite(line)}, []string{quote}
	if cause.Site != "" {
		quotes = append(quotes, "at "+cause.Site)
	}
	if !b.diverted(e.Name, cause) && b.OnPanic != nil {
		b.OnPanic(&report.Diagnosis{Summary: "the controller recovered from a panic", Quotes: quotes, Log: path})
	}
}

// DivertPanics offers each panic to divert, with the name of its resource. OnPanic gets only those that it does not take.
func (b *Logbook) DivertPanics(divert func(name string, cause report.Panic) (taken bool)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.divert = divert
}

func (b *Logbook) diverted(name string, cause report.Panic) bool {
	b.mu.Lock()
	divert := b.divert
	b.mu.Unlock()
	return divert != nil && divert(name, cause)
}

func (b *Logbook) remember(path, quote string, e entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.files == nil {
		b.files, b.about = map[string]*excerpt{}, map[string][]report.Event{}
	}
	if b.files[path] == nil {
		b.files[path] = &excerpt{}
	}
	file := b.files[path]
	b.latest = path
	file.last = keepLast(file.last, quote, maxQuotes)
	if e.Level == "error" || e.Error != "" || e.Level == "" && isKlogError(quote) {
		file.errors = keepLast(file.errors, quote, maxQuotes)
	}
	// etcd's last structured line has the error, which its panic then leaves out.
	fatal := e.Level == "panic" || e.Level == "fatal" || strings.HasPrefix(quote, "panic: ") || strings.HasPrefix(quote, "fatal error: ")
	if fatal && file.fatal == "" {
		file.fatal = quote
	}
	b.rememberEvent(e)
	b.follow(e)
}

// rememberEvent keeps a line that is about a resource, for About. It needs b.mu.
func (b *Logbook) rememberEvent(e entry) {
	kind := cmp.Or(e.Kind, e.ControllerKind)
	if kind == "" || e.Name == "" || b.events >= maxAboutAll {
		return
	}
	resource := clip([]byte(kind + "/" + e.Name))
	text := strings.TrimSpace(strings.Join([]string{e.Level + ":", e.Msg, e.Error + string(e.Diff)}, " "))
	event := report.Event{Time: e.time(), Type: report.LogEvent, Text: clip([]byte(text)), Differences: e.differences()}
	earlier := b.about[resource]
	// A failing reconcile is retried, and says the same each time.
	if e.Level == "error" && len(earlier) > 0 && earlier[len(earlier)-1].Text == event.Text {
		return
	}
	b.about[resource] = keepLast(earlier, event, maxAboutResource)
	b.events += len(b.about[resource]) - len(earlier)
}

// LastWords returns the lines that best say why the instance that wrote path ended.
func (b *Logbook) LastWords(path string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch file := b.files[path]; {
	case file == nil:
		return nil
	case file.fatal != "":
		return []string{file.fatal}
	default:
		return slices.Clone(file.last)
	}
}

// Errors returns the last error lines of the log that was written to last, and its path.
func (b *Logbook) Errors() (lines []string, path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if file := b.files[b.latest]; file != nil {
		lines = slices.Clone(file.errors)
	}
	return lines, b.latest
}

// About returns what the controller said of KIND/NAME above debug level.
func (b *Logbook) About(resource string) []report.Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.about[resource])
}

func keepLast[T any](list []T, item T, limit int) []T {
	return append(slices.Delete(list, 0, max(0, len(list)+1-limit)), item)
}

// isKlogError recognises the "E1225 08:00:00" that starts an error from client-go.
func isKlogError(line string) bool {
	return len(line) > 5 && line[0] == 'E' && strings.Trim(line[1:5], "0123456789") == ""
}

// clip shortens a line for quoting. The log itself has the stack trace.
func clip(line []byte) string {
	if before, _, found := bytes.Cut(line, []byte(`,"stacktrace":"`)); found {
		line = append(slices.Clip(before), '}')
	}
	if len(line) > maxLineBytes {
		// A structured line has its error last.
		return strings.ToValidUTF8(string(line[:maxLineBytes/3])+" … "+string(line[len(line)-maxLineBytes*2/3:]), "")
	}
	return string(line)
}

// panicSite finds the innermost frame outside Go's runtime in a recovered panic's stack trace.
func panicSite(line []byte) string {
	_, stack, _ := bytes.Cut(line, []byte(`\npanic(`))
	for _, frame := range strings.Split(string(stack), `\n\t`)[1:] {
		frame, _, _ = strings.Cut(frame, `\n`) // an inlined frame has no offset after its place
		if place, _, _ := strings.Cut(frame, " "); !strings.HasPrefix(place, "runtime/") && !strings.Contains(place, "/src/runtime/") {
			return clip([]byte(place))
		}
	}
	return ""
}
