package options

import "slices"

// FlagPath is a value of a flag that can name a file or a folder to read.
type FlagPath struct{ Flag, Path string }

// visitPaths calls do with each such value that is set.
func (o *Options) visitPaths(do func(flag string, path *string)) {
	visit := func(flag string, path *string) {
		if *path != "" {
			do(flag, path)
		}
	}
	visit("kind-config", &o.KindConfig)
	visit("controller", &o.Controller)
	visit("runtime", &o.Runtime)
	for i := range o.Scenarios {
		visit("scenarios", &o.Scenarios[i])
	}
	for i := range o.Learn {
		visit("learn", &o.Learn[i])
	}
	visit("known-defects", &o.KnownDefects)
	visit("baseline", &o.Baseline)
}

// Paths lists the files and folders that the flags name as inputs. One may also be a MODULE@VERSION.
func (o *Options) Paths() (paths []FlagPath) {
	o.visitPaths(func(flag string, path *string) { paths = append(paths, FlagPath{flag, *path}) })
	return paths
}

// ReplacePath puts another path in the place of an input's, in the flags and in Args.
func (o *Options) ReplacePath(old, next string) {
	o.Args = slices.Clone(o.Args)
	o.visitPaths(func(flag string, path *string) {
		if *path != old {
			return
		}
		*path = next
		for i, arg := range o.Args {
			if arg == "--"+flag+"="+old {
				o.Args[i] = "--" + flag + "=" + next
			} else if arg == old && i > 0 && o.Args[i-1] == "--"+flag {
				o.Args[i] = next
			}
		}
	})
}
