// Package artifacts writes a run's output folder, whose layout docs/artifacts.md gives.
package artifacts

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/cluster/controlplane"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	junitFile    = "junit_ackdrift.xml"
	journalFile  = "aws_calls.jsonl"
	reportFile   = "report.json"
	pageFile     = "report.html"
	metadataFile = "metadata.json"
	// ledgerFile lists what the tester wrote here, so that the next run removes that and nothing else.
	ledgerFile = ".ackdrift-files"
)

var (
	ownFiles = []string{junitFile, journalFile, reportFile, pageFile, eventsFile, deploymentFile, podsFile,
		controlplane.EtcdLog, controlplane.APIServerLog, kindcluster.LogDir, moto.Log, DraftFile, report.FindingsFile}
	// A log is listed by its pod's prefix before it exists, since a run can be killed at any moment.
	logName = regexp.MustCompile(`^[a-z0-9-]+\.\d+\.log$`)
)

// Folder is an artifacts folder that one run holds.
type Folder struct {
	// Dir is its absolute path.
	Dir string

	redactor   *redact.Redactor
	deployment string
	lock       *flock.Flock
	// ledger is the file that lock holds.
	ledger     fs.FileInfo
	hasJournal bool
	// specLogs are those that this run has written.
	specLogs []string
	// deleted says that the folder had to be made again.
	deleted bool

	// mu guards the files that users edit, and the rest.
	mu sync.Mutex
	// keptDrafts are the paths to which this run has moved drafts.
	keptDrafts []string
}

// Open takes dir for a run of the Deployment named deployment, and clears an earlier run's files from it.
// All that is written afterwards passes through redactor.
func Open(dir, deployment string, redactor *redact.Redactor) (*Folder, error) {
	f := &Folder{redactor: redactor, deployment: deployment}
	var err error
	f.Dir, err = filepath.Abs(dir)
	if err == nil {
		err = f.claim()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the artifacts folder %s: %w", dir, err)
	}
	return f, nil
}

func (f *Folder) takeLock() error {
	if err := os.MkdirAll(f.Dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(f.path(ledgerFile), flock.SetPermissions(0o644))
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errors.New("another run is writing to it; give this one its own with --artifacts")
	}
	if f.lock != nil {
		f.Close()
	}
	f.lock = lock
	f.ledger, err = os.Stat(f.path(ledgerFile))
	return err
}

func (f *Folder) claim() (err error) {
	if err := f.takeLock(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	ledger, err := os.ReadFile(f.path(ledgerFile))
	if err != nil {
		return err
	}
	earlier := f.listed(strings.Fields(string(ledger)))
	if err := f.refuseForeignFiles(earlier, f.deployment); err != nil {
		return err
	}
	if err := f.keepEditedDraft(); err != nil {
		return err
	}
	if err := f.clear(earlier); err != nil {
		return err
	}
	return f.writeLedger()
}

func (f *Folder) writeLedger() error {
	entries := slices.Concat(ownFiles, []string{logPrefix + f.deployment}, f.specLogs)
	return os.WriteFile(f.path(ledgerFile), []byte(strings.Join(entries, "\n")+"\n"), 0o644)
}

const logPrefix = health.LogDir + "/"

func (f *Folder) refuseForeignFiles(earlier []string, deployment string) error {
	for _, name := range slices.Concat(ownFiles, f.logsOf(deployment)) {
		if _, err := os.Lstat(f.path(name)); err == nil && !slices.Contains(earlier, name) {
			return fmt.Errorf("it has a %s that the tester did not write; move that, or choose another folder with --artifacts", name)
		}
	}
	for _, name := range []string{health.LogDir, filepath.Dir(eventsFile)} {
		if info, err := os.Stat(f.path(name)); err == nil && !info.IsDir() {
			return fmt.Errorf("it has a file named %s where the tester needs a folder; move that, or choose another folder with --artifacts", name)
		}
	}
	_, err := f.readMetadata()
	return err
}

// listed names the files that a ledger's entries stand for.
func (f *Folder) listed(ledger []string) []string {
	var names []string
	for _, entry := range ledger {
		if deployment, isLogs := strings.CutPrefix(entry, logPrefix); isLogs {
			names = append(names, f.logsOf(deployment)...)
		} else if slices.Contains(ownFiles, entry) || isSpecLog(entry) {
			names = append(names, entry, entry+partialSuffix)
		}
	}
	return names
}

func (f *Folder) clear(earlier []string) error {
	for _, name := range earlier {
		path := f.path(name)
		remove := os.Remove
		if name == kindcluster.LogDir { // Only kind knows the names of the files in it.
			remove = os.RemoveAll
		}
		if err := remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		f.removeEmptyParents(name)
	}
	return nil
}

func (f *Folder) logsOf(deployment string) []string {
	var names []string
	pods, _ := os.ReadDir(f.path(health.LogDir))
	for _, pod := range pods {
		if !pod.IsDir() || pod.Name() != deployment && !strings.HasPrefix(pod.Name(), deployment+"-") {
			continue
		}
		dir := filepath.Join(health.LogDir, pod.Name())
		files, _ := os.ReadDir(f.path(dir))
		for _, file := range files {
			if file.Type().IsRegular() && logName.MatchString(file.Name()) {
				names = append(names, filepath.Join(dir, file.Name()))
			}
		}
	}
	return names
}

// Journal creates the file of AWS calls.
func (f *Folder) Journal() (*os.File, error) {
	if err := f.reclaim(); err != nil {
		return nil, err
	}
	file, err := os.Create(f.path(journalFile))
	f.hasJournal = err == nil
	return file, err
}

// Close lets another run have the folder.
func (f *Folder) Close() { _ = f.lock.Close() }

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

const partialSuffix = ".ackdrift-partial"

// write replaces a file in one step, so that it is valid whenever the tester dies.
func (f *Folder) write(name string, content []byte) error {
	return f.writeFrom(name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// writeFrom is write for content that is too large to hold at once.
func (f *Folder) writeFrom(name string, produce func(io.Writer) error) error {
	path := f.path(name)
	err := createFile(path+partialSuffix, produce)
	if err == nil {
		err = os.Rename(path+partialSuffix, path)
	}
	if err != nil {
		_ = os.Remove(path + partialSuffix)
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return nil
}

func createFile(path string, produce func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(produce(file), file.Close())
}

const (
	// baselineDir is the artifacts folder of the baseline's run. Only another such run touches it, so its report can be used again.
	baselineDir = "baseline"
	// BaselineLog has what that run printed.
	BaselineLog = baselineDir + "/ackdrift-console.log"
)

// OpenBaseline creates BaselineLog.
func (f *Folder) OpenBaseline() (*os.File, error) {
	if err := os.MkdirAll(f.path(baselineDir), 0o755); err != nil {
		return nil, err
	}
	// Writing over the old log would also change a file that is linked to it.
	_ = os.Remove(f.path(BaselineLog))
	return os.Create(f.path(BaselineLog))
}

// CloseBaseline follows the baseline's run. Prow would take the failures in its JUnit file for the job's own.
func (f *Folder) CloseBaseline(log *os.File) {
	_ = log.Close()
	if ledger, _ := os.ReadFile(f.path(filepath.Join(baselineDir, ledgerFile))); len(ledger) > 0 {
		_ = os.Remove(f.path(filepath.Join(baselineDir, junitFile)))
	}
}

// BaselineReport is the path of the baseline's report.json.
func (f *Folder) BaselineReport() string { return f.path(filepath.Join(baselineDir, reportFile)) }
