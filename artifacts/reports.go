package artifacts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/page"
)

// WriteReports writes JUnit, report.json, report.html, the specs' logs and the tester's keys in metadata.json.
// It can be called again as the run goes on.
func (f *Folder) WriteReports(r *report.Report) error {
	if err := f.reclaim(); err != nil {
		return err
	}
	r.MapText(f.redactor.String)
	var html bytes.Buffer
	pageErr := page.Write(&html, r)
	return errors.Join(
		f.write(junitFile, junit(r)),
		f.writeFrom(reportFile, r.WriteJSON),
		pageErr, f.write(pageFile, html.Bytes()),
		f.mergeMetadata(r),
		f.writeSpecLogs(r),
	)
}

// readMetadata keeps others' values as they are, whatever their type.
func (f *Folder) readMetadata() (map[string]json.RawMessage, error) {
	var metadata map[string]json.RawMessage
	text, err := os.ReadFile(f.path(metadataFile))
	if err == nil && len(bytes.TrimSpace(text)) > 0 {
		err = json.Unmarshal(text, &metadata)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s, to which the tester adds its keys: %w", metadataFile, err)
	}
	if metadata == nil {
		metadata = map[string]json.RawMessage{}
	}
	return metadata, nil
}

func (f *Folder) mergeMetadata(r *report.Report) error {
	metadata, err := f.readMetadata()
	if err != nil {
		return err
	}
	for key, value := range map[string]string{
		"tester-version":         r.Settings.Tester,
		"ackdrift-run-id":        r.RunID,
		"ackdrift-cluster":       r.Settings.Cluster,
		"ackdrift-controller":    r.Settings.Controller,
		"ackdrift-feature-gates": r.Settings.FeatureGates,
		"ackdrift-aws":           r.Settings.AWS,
		"ackdrift-seed":          strconv.FormatInt(r.Settings.Seed, 10),
	} {
		metadata[key], _ = json.Marshal(value)
	}
	for key, value := range map[string]string{
		"ackdrift-runtime":           r.Settings.Runtime,
		"ackdrift-runtime-commit":    r.Settings.RuntimeCheckout.String(),
		"ackdrift-controller-commit": r.Settings.ControllerCheckout.String(),
		"ackdrift-kubernetes":        r.Settings.Kubernetes,
	} {
		// What this run does not know must not stay from an earlier one.
		delete(metadata, key)
		if value != "" {
			metadata[key], _ = json.Marshal(value)
		}
	}
	text, err := json.MarshalIndent(metadata, "", "  ")
	if err != nil {
		return err
	}
	return f.write(metadataFile, append(text, '\n'))
}
