package page

import (
	"encoding/json"
	"errors"
	"html"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/report"
)

// split parts a page into its data and the rest.
func split(t *testing.T, page string) (data, rest string) {
	t.Helper()
	before, after, found := strings.Cut(page, `<script type="application/json" id="data">`)
	if !found {
		t.Fatal("the page has no data")
	}
	data, after, _ = strings.Cut(after, "</script>")
	return data, before + after
}

func TestDataSurvives(t *testing.T) {
	for name, test := range map[string]struct{ in, want *report.Report }{
		"empty":   {&report.Report{}, &report.Report{}},
		"sample":  {sample(), sample()},
		"hostile": {poisoned(hostile), poisoned(strings.ToValidUTF8(hostile, "\ufffd"))},
	} {
		t.Run(name, func(t *testing.T) {
			data, _ := split(t, render(t, test.in))
			var got payload
			if err := json.Unmarshal([]byte(data), &got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, got.Report); diff != "" {
				t.Errorf("report (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDataIsNeverMarkup(t *testing.T) {
	data, rest := split(t, render(t, poisoned(hostile)))
	if i := strings.IndexAny(data, "<>&"); i >= 0 {
		t.Errorf("the data holds markup: %.40q", data[i:])
	}
	if _, empty := split(t, render(t, &report.Report{})); rest != empty {
		t.Errorf("the markup depends on the report:\n%s", cmp.Diff(empty, rest))
	}
}

func TestPageIsASCIIWithoutEntities(t *testing.T) {
	page := render(t, poisoned(hostile))
	if diff := cmp.Diff(page, html.UnescapeString(page)); diff != "" {
		t.Errorf("decoding entities changes the page:\n%s", diff)
	}
	if found := regexp.MustCompile(`[^\n -~]`).FindAllString(page, 5); found != nil {
		t.Errorf("the page holds %q", found)
	}
}

func TestAssetsNeitherLoadNorParse(t *testing.T) {
	_, rest := split(t, render(t, sample()))
	banned := regexp.MustCompile(`https?:|src=|url\(|@import|fetch\(|innerHTML|outerHTML|insertAdjacentHTML|document\.write`)
	if found := banned.FindAllString(rest, -1); found != nil {
		t.Errorf("the page uses %q", found)
	}
}

func TestUnencodableReportWritesNothing(t *testing.T) {
	var page strings.Builder
	if err := Write(&page, &report.Report{Seconds: math.NaN()}); err == nil || page.Len() > 0 {
		t.Errorf("got error %v and %d bytes, want an error and none", err, page.Len())
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := Write(writer, sample()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", err, io.ErrClosedPipe)
	}
}

func TestALargeRunKeepsOnlyTheTrialsThatFailed(t *testing.T) {
	r := large()
	page := render(t, r)
	data, _ := split(t, page)
	var got payload
	if err := json.Unmarshal([]byte(data), &got); err != nil {
		t.Fatal(err)
	}
	if len(got.Report.Trials) != 30 || len(got.Report.Trials[0].Events) != 40 || len(r.Trials) != 3000 || len(page) > 1<<20 {
		t.Errorf("the page has %d bytes and %d of %d trials; want at most 1 MiB, and 30 of 3000", len(page), len(got.Report.Trials), len(r.Trials))
	}
	t.Logf("the page has %d bytes", len(page))
}
