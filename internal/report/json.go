package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// WriteJSON writes report.json. The trials are nearly all of it, so they are encoded one at a time.
func (r *Report) WriteJSON(w io.Writer) error {
	rest := *r
	rest.Trials = nil
	text, err := json.MarshalIndent(rest, "", " ")
	if err != nil {
		return err
	}
	// A failed write sticks to the buffer, and Flush returns it.
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s", bytes.TrimSuffix(text, []byte("\n}")))
	separator, end := ",\n \"trials\": [", "\n}\n"
	for _, t := range r.Trials {
		text, err := json.MarshalIndent(t, "  ", " ")
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n  %s", separator, text)
		separator, end = ",", "\n ]\n}\n"
	}
	fmt.Fprint(out, end)
	return out.Flush()
}
