package artifacts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/page"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
)

// WriteReports writes JUnit, report.json, report.html, findings.md, the specs' logs and the tester's keys in metadata.json.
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
		f.write(report.FindingsFile, recipe.Markdown(r)),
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
		"ackdrift-moto":              r.Settings.Moto,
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

const (
	// DraftFile is the known-defect list that would have made the run green.
	DraftFile = "known-defects.draft.yaml"
	// keptDraft is where an edited draft goes. It cannot stay, since DraftFile must be about the last run.
	keptDraft = "known-defects.kept.yaml"
)

// WriteDraft writes DraftFile.
func (f *Folder) WriteDraft(list []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.keepEditedDraft(); err != nil {
		return err
	}
	return f.writeRecorded(f.readWritten(), DraftFile, "", f.redactor.Bytes(list))
}

// KeptDrafts returns the paths to which this run has moved drafts that may have been edited. No run touches those.
func (f *Folder) KeptDrafts() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.keptDrafts)
}

func (f *Folder) keepEditedDraft() error {
	if !f.exists(DraftFile) || f.isUnchanged(f.readWritten(), DraftFile) {
		return nil
	}
	kept := f.path(f.firstName(keptDraft, func(string) bool { return false }))
	if err := os.Rename(f.path(DraftFile), kept); err != nil {
		return err
	}
	f.keptDrafts = append(f.keptDrafts, kept)
	return nil
}
