// Package page writes report.html.
package page

import (
	"fmt"
	"html"
	"io"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Write writes r as one self-contained HTML page.
func Write(w io.Writer, r *report.Report) error {
	_, err := fmt.Fprintf(w, "<!doctype html><title>ackdrift</title><p>%s</p>\n", html.EscapeString(r.Verdict))
	return err
}
