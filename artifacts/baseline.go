package artifacts

import (
	"os"
	"path/filepath"
)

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
