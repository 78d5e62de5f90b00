package run

import (
	"fmt"
	"strings"
	"testing"
)

func TestTailKeepsWholeLastLines(t *testing.T) {
	var output tail
	for i := range 100_000 {
		fmt.Fprintf(&output, "line %06d\n", i)
	}
	mark, kept, _ := strings.Cut(output.String(), "\n")
	want := fmt.Sprintf("[ackdrift] the first %d bytes are left out", 100_000*len("line 000000\n")-len(kept))
	if mark != want || len(kept) > maxOutputBytes || !strings.HasPrefix(kept, "line 0") || !strings.HasSuffix(kept, "line 099999\n") {
		t.Errorf("got %q, and then %d bytes from %.20q", mark, len(kept), kept)
	}
}
