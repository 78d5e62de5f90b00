// Package console is what a person reads: often it is all that a Prow user sees.
package console

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Where lines cannot be redrawn, a long phase says this often how far it is.
const plainProgressPeriod = 8 * time.Second

// Console is safe for concurrent use.
type Console struct {
	out     io.Writer
	redact  func(string) string
	verbose bool
	// width is 0 unless out is a terminal.
	width  int
	colour bool

	mu       sync.Mutex
	progress map[string]string // by phase
	drawn    bool
	shown    time.Time
	// reminder repeats the progress while a phase has nothing new to say. It is nil while there is no progress.
	reminder *time.Timer
}

// New returns a console that passes all text through redact.
func New(out io.Writer, verbose bool, redact func(string) string) *Console {
	c := &Console{out: out, redact: redact, verbose: verbose, progress: map[string]string{}, shown: time.Now()}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		c.width, _, _ = term.GetSize(int(file.Fd()))
		c.width = max(0, c.width)
	}
	c.colour = c.width > 0 && os.Getenv("NO_COLOR") == ""
	return c
}

// Printf prints whole lines.
func (c *Console) Printf(format string, args ...any) { c.print(c.text(fmt.Sprintf(format, args...))) }

// Progress says how far a phase is.
func (c *Console) Progress(phase, text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress[phase] = c.text(text)
	switch {
	case c.width > 0 && (time.Since(c.shown) > 50*time.Millisecond || !c.drawn):
		c.draw()
		c.shown = time.Now()
	case c.width == 0 && c.reminder == nil:
		c.reminder = time.AfterFunc(plainProgressPeriod, c.remind)
	}
}

func (c *Console) remind() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.progress) == 0 {
		c.reminder = nil
		return
	}
	fmt.Fprintln(c.out, c.status())
	c.reminder.Reset(plainProgressPeriod)
}

// Phase prints the status line of a phase that has ended.
func (c *Console) Phase(p report.Phase) {
	c.mu.Lock()
	delete(c.progress, p.Name)
	c.mu.Unlock()
	mark, detail := c.paint(green, "✓"), p.Detail
	if p.Error != "" {
		mark = c.paint(red, "✗")
	}
	c.print(strings.TrimRight(fmt.Sprintf(" %s %-9s %6.1fs  %s", mark, p.Name, p.Seconds, c.text(detail)), " "))
}

// Spec prints one line for a spec that has ended, with -v.
func (c *Console) Spec(s report.Spec) {
	if c.verbose {
		c.Printf("   %-12s %s (%.2fs) %s", s.Outcome, s.ID, s.Seconds, s.Reason)
	}
}

func (c *Console) print(lines string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.drawn {
		lines, c.drawn = eraseLine+lines, false
	}
	fmt.Fprintln(c.out, lines)
	if c.width > 0 && len(c.progress) > 0 {
		c.draw()
	}
}

const eraseLine = "\r\x1b[K"

func (c *Console) draw() {
	line := []rune(strings.ReplaceAll(c.status(), "\n", " "))
	fmt.Fprint(c.out, eraseLine, string(line[:min(len(line), c.width-1)]))
	c.drawn = true
}

func (c *Console) status() string {
	var parts []string
	for _, phase := range slices.Sorted(maps.Keys(c.progress)) {
		parts = append(parts, phase+": "+c.progress[phase])
	}
	return " … " + strings.Join(parts, "; ")
}

// text keeps what came from outside from steering the terminal.
func (c *Console) text(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, c.redact(text))
}

// ANSI colours.
const (
	red    = "31"
	green  = "32"
	yellow = "33"
	faint  = "2"
)

func (c *Console) paint(colour, text string) string {
	if !c.colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// Clear takes the progress line off a terminal.
func (c *Console) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.progress)
	if c.drawn {
		fmt.Fprint(c.out, eraseLine)
		c.drawn = false
	}
}
