package artifacts

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	specsPrefix = "specs/"
	// maxSegment is below the 255 bytes that file systems allow, with room for the suffixes.
	maxSegment = 200
	// logLag is how long after a trial's last event the controller may still be logging its last reconcile.
	logLag = 250 * time.Millisecond
)

// specLog is the path of a spec's log. Whatever the id, that is inside specs/, has no white space, and is no other id's.
func specLog(id string) string {
	segments := strings.Split(id, "/")
	for i, segment := range segments {
		segment = cmp.Or(url.PathEscape(segment), "%")
		if strings.Trim(segment, ".") == "" || strings.HasSuffix(segment, ".log") {
			segment = strings.ReplaceAll(segment, ".", "%2E")
		}
		if len(segment) > maxSegment {
			segment = fmt.Sprintf("%.100s%%%x", segment, sha256.Sum256([]byte(segment)))
		}
		segments[i] = segment
	}
	return specsPrefix + strings.Join(segments, "/") + ".log"
}

func isSpecLog(name string) bool {
	return strings.HasPrefix(name, specsPrefix) && strings.HasSuffix(name, ".log") && filepath.Clean(name) == name
}

// evidence is what the journal and the controller's logs have about one trial.
type evidence struct {
	report.Trial
	calls, lines []excerpt
}

// excerpt is a place in one of the folder's files. The lines of all failed specs would be too much to hold at once.
type excerpt struct {
	file       string
	start, end int64
}

// extend adds a line, and joins it to the last excerpt if it follows that.
func extend(excerpts []excerpt, line excerpt) []excerpt {
	if last := len(excerpts) - 1; last >= 0 && excerpts[last].file == line.file && excerpts[last].end == line.start {
		excerpts[last].end = line.end
		return excerpts
	}
	return append(excerpts, line)
}

// read returns what it can. CheckLoss speaks of a file that has gone.
func (f *Folder) read(excerpts []excerpt) (text []byte) {
	var file *os.File
	for i, e := range excerpts {
		if i == 0 || e.file != excerpts[i-1].file {
			file, _ = os.Open(f.path(e.file))
			defer file.Close()
		}
		part := make([]byte, e.end-e.start)
		n, _ := file.ReadAt(part, e.start)
		text = append(text, part[:n]...)
	}
	return text
}

// writeSpecLogs writes a file for each spec that ran and did not pass. It leaves alone one that somebody else wrote.
func (f *Folder) writeSpecLogs(r *report.Report) error {
	specs := map[string]report.Spec{}
	trials := map[string]*evidence{}
	for _, spec := range r.Specs {
		if spec.Outcome == report.Passed || spec.Outcome == report.Skipped {
			continue
		}
		name := specLog(spec.ID)
		if _, err := os.Lstat(f.path(name)); errors.Is(err, os.ErrNotExist) {
			f.specLogs = append(f.specLogs, name)
		} else if !slices.Contains(f.specLogs, name) {
			continue
		}
		specs[name] = spec
		for _, t := range r.Evidence(spec) {
			trials[t.ID] = &evidence{Trial: t}
		}
	}
	if len(specs) == 0 {
		return nil
	}
	if err := f.writeLedger(); err != nil {
		return err
	}
	f.gatherLines(r.Instances, f.gatherCalls(trials))
	for name, spec := range specs {
		text := fmt.Appendf(nil, "%s: %s\n%s\n", spec.ID, spec.Outcome, spec.Reason)
		for _, id := range append(slices.Clone(spec.Trials), spec.Control) {
			if t := trials[id]; t != nil {
				text = t.appendTo(text, f.read(t.calls), f.read(t.lines))
			}
		}
		if err := f.write(name, f.redactor.Bytes(text)); err != nil {
			return err
		}
	}
	return nil
}

// gatherCalls gives each trial its lines of the journal, and returns the trials by the KIND/NAME of their resources.
func (f *Folder) gatherCalls(trials map[string]*evidence) map[string][]*evidence {
	bySequence, byResource := map[int64][]*evidence{}, map[string][]*evidence{}
	for _, t := range trials {
		byResource[t.Resource] = append(byResource[t.Resource], t)
		for _, e := range t.Events {
			if e.Sequence != 0 {
				bySequence[e.Sequence] = append(bySequence[e.Sequence], t)
			}
		}
	}
	f.eachLine(journalFile, func(line []byte, at excerpt) {
		var call struct {
			Sequence int64
			Resource string
		}
		_ = json.Unmarshal(line, &call) // A line that is still being written is no trial's.
		for _, t := range bySequence[call.Sequence] {
			t.calls = extend(t.calls, at)
			if !slices.Contains(byResource[call.Resource], t) {
				byResource[call.Resource] = append(byResource[call.Resource], t)
			}
		}
	})
	delete(byResource, "")
	return byResource
}

// gatherLines goes by time as well, since the trials of a sequence share their resource.
func (f *Folder) gatherLines(logs []report.Instance, byResource map[string][]*evidence) {
	names := map[string]bool{}
	for resource := range byResource {
		names[path.Base(resource)] = true
	}
	for _, log := range logs {
		f.eachLine(log.Path, func(line []byte, at excerpt) {
			// Most lines are about the resources of specs that passed, and are not worth decoding.
			_, rest, _ := bytes.Cut(line, []byte(`"name":"`))
			if name, _, _ := bytes.Cut(rest, []byte(`"`)); !names[string(name)] {
				return
			}
			var entry struct{ Kind, ControllerKind, Name, TS string }
			_ = json.Unmarshal(line, &entry) // Any other line names no resource.
			when, err := time.Parse("2006-01-02T15:04:05Z0700", entry.TS)
			for _, t := range byResource[cmp.Or(entry.Kind, entry.ControllerKind)+"/"+entry.Name] {
				if err != nil || t.spans(when) {
					t.lines = extend(t.lines, at)
				}
			}
		})
	}
}

// eachLine reads what it can. CheckLoss speaks of a file that has gone.
func (f *Folder) eachLine(name string, do func(line []byte, at excerpt)) {
	file, err := os.Open(f.path(name))
	if err != nil {
		return
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	for start := int64(0); err == nil; {
		var line []byte
		line, err = reader.ReadBytes('\n')
		if err == nil || errors.Is(err, io.EOF) && len(line) > 0 {
			do(line, excerpt{name, start, start + int64(len(line))})
		}
		start += int64(len(line))
	}
}

func (t *evidence) spans(at time.Time) bool {
	return len(t.Events) > 0 && !at.Before(t.Events[0].Time.Truncate(time.Millisecond)) && at.Before(t.Events[len(t.Events)-1].Time.Add(logLag))
}

func (t *evidence) appendTo(text, calls, lines []byte) []byte {
	text = fmt.Appendf(text, "\n=== %s, on %s\n", t.ID, t.Resource)
	for _, fact := range [][2]string{{"failure", t.Failure}, {"declared", t.Declared}, {"drifted", t.Drifted}, {"observed", t.Observed}} {
		if fact[1] != "" {
			text = fmt.Appendf(text, "%-9s %s\n", fact[0], fact[1])
		}
	}
	text = append(text, "\n--- timeline\n"...)
	for _, e := range t.Events {
		text = fmt.Appendf(text, "%s %-10s %s\n", e.Time.UTC().Format("15:04:05.000"), cmp.Or(e.Caller, string(e.Type)), e.Text)
	}
	return fmt.Appendf(text, "\n--- AWS calls\n%s\n\n--- the controller's log\n%s\n", bytes.TrimSpace(calls), bytes.TrimSpace(lines))
}

// ReadCalls gives each line of the journal so far to do.
func (f *Folder) ReadCalls(do func(line []byte)) {
	f.eachLine(journalFile, func(line []byte, _ excerpt) { do(line) })
}
