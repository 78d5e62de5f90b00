package account

import (
	"testing"
	"time"
)

func TestStartedBefore(t *testing.T) {
	limit := time.Date(2026, 3, 1, 12, 0, 0, 0, time.FixedZone("east", 3600))
	for value, want := range map[string]bool{
		run{"0123abcd", limit}.tag():                  true,
		run{"0123abcd", limit.Add(time.Second)}.tag(): false,
		"0123abcd-20260301T105959Z":                   true,
		"somebody-20260301T105959Z":                   false,
		"0123abcd":                                    false,
		"":                                            false,
	} {
		if got := startedBefore(value, limit); got != want {
			t.Errorf("startedBefore(%q) = %v", value, got)
		}
	}
}
