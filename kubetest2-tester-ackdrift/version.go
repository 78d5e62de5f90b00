package main

import "runtime/debug"

// release is set by `make dist`, with -ldflags.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
