// Package page writes report.html.
//
// Spyglass shows the page in an iframe's srcdoc, where entities are decoded once more than usual, so
// escaped markup would come alive. The page therefore holds no entity and no data as markup: the report
// travels as JSON, and the scripts insert it as text.
package page

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf16"

	"github.com/ackdrift/ackdrift/internal/report"
)

//go:embed assets
var assets embed.FS

// Not html/template, which writes entities.
var layout = template.Must(template.ParseFS(assets, "assets/*"))

// payload is what the scripts draw.
type payload struct {
	Report   *report.Report `json:"report"`
	Tally    string         `json:"tally"`
	Proved   string         `json:"proved"`
	Headline string         `json:"headline"`
	// Changed has the ids of the changed specs, gathered by their difference.
	Changed [][]string `json:"changed"`
	// Seed is a string because JavaScript rounds numbers above 2^53.
	Seed int64 `json:"seed,string"`
}

// Write writes r as one self-contained HTML page.
func Write(w io.Writer, r *report.Report) error {
	// Marshal escapes <, > and &, and replaces invalid UTF-8.
	data, err := json.Marshal(payload{
		Report: abridged(r), Tally: report.Tally(r.Specs), Proved: r.Proved.String(), Headline: r.Headline(), Changed: changedIDs(r.Comparison), Seed: r.Settings.Seed,
	})
	if err != nil {
		return fmt.Errorf("encoding the report for its page: %w", err)
	}
	if err := layout.ExecuteTemplate(w, "page.html", toASCII(data)); err != nil {
		return fmt.Errorf("writing the report's page: %w", err)
	}
	return nil
}

func changedIDs(c *report.Comparison) (groups [][]string) {
	if c == nil {
		return nil
	}
	for _, group := range report.GroupByDifference(c.Changed) {
		var ids []string
		for _, change := range group {
			ids = append(ids, change.ID)
		}
		groups = append(groups, ids)
	}
	return groups
}

// maxEvents is several times what the built-in specs leave.
const maxEvents = 25_000

// abridged keeps a large run's page small. It leaves out the trials that passed, unless their spec failed or differs from the baseline.
func abridged(r *report.Report) *report.Report {
	events := 0
	for _, t := range r.Trials {
		events += len(t.Events)
	}
	if events <= maxEvents {
		return r
	}
	needed := map[string]bool{}
	for _, s := range r.Specs {
		if s.Outcome == report.Failed || s.Trend != "" && s.Trend != report.Same {
			needed[s.Control] = true
			for _, id := range s.Trials {
				needed[id] = true
			}
		}
	}
	short := *r
	short.Trials = slices.DeleteFunc(slices.Clone(r.Trials), func(t report.Trial) bool { return !needed[t.ID] && t.Failure == "" && len(t.Traffic) == 0 })
	return &short
}

// toASCII escapes the rest of a JSON text, so that it reads the same whatever charset a server claims.
func toASCII(data []byte) string {
	var text strings.Builder
	text.Grow(len(data))
	for _, r := range string(data) {
		if r < unicode.MaxASCII {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String()
}
