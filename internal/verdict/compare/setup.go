package compare

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// differences says how the two runs were set up differently.
func differences(baseline, now *report.Report) []string {
	was, is := baseline.Settings, now.Settings
	var found []string
	for _, setting := range []struct{ name, was, is string }{
		{"other feature gates", was.FeatureGates, is.FeatureGates},
		{"another AWS back end", was.AWS, is.AWS},
		{"another cluster", was.Cluster, is.Cluster},
	} {
		if setting.was != setting.is {
			found = append(found, fmt.Sprintf("the baseline had %s: %q, not %q", setting.name, setting.was, setting.is))
		}
	}
	// A tester's version can be "(devel)", and only one of an earlier release leaves out what was proved.
	if was.Tester != is.Tester || baseline.Proved == nil {
		found = append(found, fmt.Sprintf("the baseline had another tester, %q, whose specs may have taken other steps and so caused other writes", was.Tester))
	}
	if !sameScenarios(baseline.Selection, now.Selection) {
		found = append(found, "the baseline had other scenario files, so coverage is compared only for the kinds that both runs learned")
	}
	return found
}

// sameScenarios goes by the files' and folders' names, since two machines keep them in different places.
func sameScenarios(a, b report.Selection) bool {
	return slices.Equal(baseNames(a.Scenarios), baseNames(b.Scenarios))
}

func baseNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	slices.Sort(names)
	return names
}
