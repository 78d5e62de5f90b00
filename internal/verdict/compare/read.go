package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/migrate"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// Read reads a report.json, and refuses one that cannot serve as a baseline.
func Read(path string) (*report.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r report.Report
	err = json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).Decode(&r)
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole report.json: %w", path, err)
	}
	migrate.Report(&r)
	if err := usable(&r); err != nil {
		return nil, fmt.Errorf("%s cannot be a baseline: %w", path, err)
	}
	return &r, nil
}

func usable(r *report.Report) error {
	switch {
	case r.FormatVersion == 0:
		return errors.New("it has no formatVersion, so it is not the tester's report.json")
	case r.FormatVersion != report.FormatVersion:
		return fmt.Errorf("its formatVersion is %d, and this tester reads %d", r.FormatVersion, report.FormatVersion)
	case len(r.Diagnoses) > 0 || r.ExitCode == options.ExitEnvironment:
		cause, _, _ := strings.Cut(r.Verdict, "\n")
		return fmt.Errorf("its environment failed: %s", cause)
	case r.Unfinished:
		return errors.New("its run is unfinished")
	case !slices.ContainsFunc(r.Specs, ran):
		return errors.New("none of its specs has a verdict")
	}
	return nil
}
