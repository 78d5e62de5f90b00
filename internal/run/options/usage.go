package options

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// The exit codes.
const (
	ExitPassed = iota
	ExitFailed
	ExitUsage
	ExitEnvironment
)

var exitCodes = []string{
	ExitPassed:      "no spec failed, or with --baseline, nothing got worse",
	ExitFailed:      "a spec or the --exec command failed, or nothing was proved",
	ExitUsage:       "bad flags or files, or a filter that selects nothing; nothing was created",
	ExitEnvironment: "the environment failed: set-up, a controller crash or rollout, a time-out, a signal, a leak",
}

// Usage is the text of --help.
func Usage() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Proves what an ACK controller does about drift in AWS.\n\nUsage:\n  kubetest2 kind --test=ackdrift -- [flags]\n  %s [flags]\n\nFlags:\n", Program)
	visit(func(name, value, usage string) {
		if value != "" {
			usage += " (default " + value + ")"
		}
		fmt.Fprintf(&text, "  %s\n        %s\n", name, usage)
	})
	text.WriteString("\nExit codes:\n")
	for code, meaning := range exitCodes {
		fmt.Fprintf(&text, "  %d  %s\n", code, meaning)
	}
	return text.String()
}

// Markdown is the tables of docs/flags.md.
func Markdown() string {
	var text strings.Builder
	text.WriteString("| Flag | Meaning | Default |\n|---|---|---|\n")
	visit(func(name, value, usage string) {
		if value != "" {
			value = "`" + value + "`"
		}
		fmt.Fprintf(&text, "| `%s` | %s | %s |\n", name, strings.ReplaceAll(usage, "$", `\$`), value)
	})
	text.WriteString("\n| Exit code | Meaning |\n|---|---|\n")
	for code, meaning := range exitCodes {
		fmt.Fprintf(&text, "| %d | %s |\n", code, meaning)
	}
	return text.String()
}

func visit(do func(name, value, usage string)) {
	newOptions().set.VisitAll(func(f *pflag.Flag) {
		name, value := "--"+f.Name, f.DefValue
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if slices.Contains([]string{"false", "0", "0s", "[]"}, value) {
			value = ""
		}
		do(name, value, f.Usage)
	})
}
