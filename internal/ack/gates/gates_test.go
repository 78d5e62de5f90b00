package gates

import (
	"maps"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	for _, tc := range []struct{ environment, flag, want string }{
		{"", " ", ""},
		{"Z=true", "A=false", "A=false,Z=true"},
		{"IgnoreFieldDrift=false", "", "IgnoreFieldDrift=false"},
		{"A=true,B=true", "A=false,IgnoreFieldDrift=0", "A=false,B=true,IgnoreFieldDrift=false"},
		{"", " A = false , A=True\n", "A=true"},
	} {
		if got, err := Merge(tc.environment, tc.flag); err != nil || got.String() != tc.want {
			t.Errorf("Merge(%q, %q) = %s, %v; want %s", tc.environment, tc.flag, got, err, tc.want)
		}
	}
}

func TestMergeNamesTheBadGateAndItsSource(t *testing.T) {
	for _, tc := range []struct{ environment, flag, want string }{
		{"A", "A=true", `$FEATURE_GATES: "A" is not a feature gate`},
		{"", "A=true,B=yes", `--feature-gates: "B=yes"`},
		{"", "=true", `--feature-gates: "=true"`},
		{"", "A=true,", `--feature-gates: ""`},
		{"", "A=true B=true", `--feature-gates: "A=true B=true"`},
		{"", "$(A)=true", `--feature-gates: "$(A)=true"`},
	} {
		if _, err := Merge(tc.environment, tc.flag); err == nil || !strings.HasPrefix(err.Error(), tc.want) {
			t.Errorf("Merge(%q, %q) gives %v; want %s", tc.environment, tc.flag, err, tc.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "A=true", " B = 0,A=t,B=1", "A=,=", "A=true\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		gates, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(gates.String()); err != nil || !maps.Equal(gates, again) {
			t.Errorf("%q prints as %q, which parses as %q, %v", text, gates, again, err)
		}
	})
}
