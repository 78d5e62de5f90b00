package model

import (
	"strings"
	"testing"
)

func TestAnUnknownServiceIsExplained(t *testing.T) {
	_, err := Load("../toys")
	if err == nil || !strings.Contains(err.Error(), "make models") || !strings.Contains(err.Error(), "elbv2, emr") {
		t.Errorf("got %v; want the way to add it, and the known names", err)
	}
}
