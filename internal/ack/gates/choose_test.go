package gates

import "testing"

func TestChoose(t *testing.T) {
	for _, tc := range []struct {
		name, user      string
		lacking         []string
		wantRoles       bool
		want, effective string
	}{
		{"the default", "", nil, false, "IgnoreFieldDrift=true", "IgnoreFieldDrift=true"},
		{"for attribution", "", nil, true, "IAMRoleSelector=true,IgnoreFieldDrift=true (the tester added IAMRoleSelector=true)", "IAMRoleSelector=true,IgnoreFieldDrift=true"},
		{"the user's win", "IAMRoleSelector=false,IgnoreFieldDrift=false", nil, true, "IAMRoleSelector=false,IgnoreFieldDrift=false", "IAMRoleSelector=false,IgnoreFieldDrift=false"},
		{"the user's own is not the tester's", "IAMRoleSelector=true", nil, true, "IAMRoleSelector=true,IgnoreFieldDrift=true", "IAMRoleSelector=true,IgnoreFieldDrift=true"},
		{"one of the user's rules it out", "TeamLevelCARM=true", nil, true, "IgnoreFieldDrift=true,TeamLevelCARM=true", "IgnoreFieldDrift=true,TeamLevelCARM=true"},
		{"an old runtime", "", []string{IgnoreFieldDrift, IAMRoleSelector}, true, "", "IAMRoleSelector=false,IgnoreFieldDrift=false"},
		{"the user insists", "IgnoreFieldDrift=true", []string{IgnoreFieldDrift}, false, "IgnoreFieldDrift=true", "IgnoreFieldDrift=true"},
	} {
		user, err := Parse(tc.user)
		got := Choose(user, tc.lacking, tc.wantRoles)
		if err != nil || got.String() != tc.want || got.Effective().String() != tc.effective {
			t.Errorf("%s: got %q, in effect %q, %v; want %q, in effect %q", tc.name, got, got.Effective(), err, tc.want, tc.effective)
		}
	}
}
