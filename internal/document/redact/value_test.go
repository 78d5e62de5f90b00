package redact

import "testing"

func TestAShortSecretIsHiddenOnlyWhereItStandsAlone(t *testing.T) {
	secrets := []string{"a", "true", "x9", "swordfish"}
	for _, tc := range []struct {
		hide       func(string, []string) string
		text, want string
	}{
		{Literals, `AWS has "a", not a "ab"`, `AWS has "[redacted]", not a "ab"`},
		{Literals, `{"a":["a","true"],"on":true}`, `{"a":["[redacted]","[redacted]"],"on":true}`},
		{Quotations, `Value 'a' is not a value, a fact that is true`, `Value '[redacted]' is not a value, a fact that is true`},
		{Quotations, `x9 and swordfish are no x99, nor is: true`, `[redacted] and [redacted] are no x99, nor is: [redacted]`},
	} {
		if got := tc.hide(tc.text, secrets); got != tc.want {
			t.Errorf("got %s; want %s", got, tc.want)
		}
	}
}

func TestElements(t *testing.T) {
	const text, want = "<R><Password>a</Password><Name>a</Name></R>", "<R><Password>[redacted]</Password><Name>a</Name></R>"
	if got := Elements(text); got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}
