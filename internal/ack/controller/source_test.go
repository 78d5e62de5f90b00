package controller

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	dir := checkout(t).Dir
	t.Chdir(dir)
	for text, want := range map[string]Source{
		dir:                   {Dir: dir, Module: toyModule},
		".":                   {Dir: dir, Module: toyModule},
		toyModule + "@v1.2.3": {Module: toyModule, Version: "v1.2.3"},
		toyModule + "@main":   {Module: toyModule, Version: "main"},
	} {
		got, err := Parse(text)
		if again, _ := Parse(got.String()); err != nil || got != want || again != want {
			t.Errorf("Parse(%q) = %#v, %v, and then %#v; want %#v", text, got, err, again, want)
		}
	}
	for _, text := range []string{"", toyModule, toyModule + "@", "@v1", "./missing", "./missing@v1", "go.mod", "-x@v1"} {
		if _, err := Parse(text); !strings.Contains(fmt.Sprint(err), "neither a folder nor MODULE@VERSION") {
			t.Errorf("Parse(%q) gives %v", text, err)
		}
	}
	for _, name := range []string{"config/default", "cmd/controller", "go.mod"} {
		must(t, os.RemoveAll(name))
		if _, err := Parse(dir); !errors.Is(err, ErrNotController) || !strings.HasSuffix(err.Error(), "it has no "+name) {
			t.Errorf("a folder without %s gives %v", name, err)
		}
	}
}

// publish puts files into a module proxy that is a folder.
func publish(t *testing.T, proxy, version string, files map[string]string) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, text := range files {
		file, err := w.Create(toyModule + "@" + version + "/" + name)
		must(t, err)
		fmt.Fprint(file, text)
	}
	must(t, w.Close())
	writeFiles(t, filepath.Join(proxy, toyModule, "@v"), map[string]string{
		version + ".info": `{"Version":"` + version + `"}`, version + ".mod": files["go.mod"], version + ".zip": archive.String(),
	})
}

func TestFetch(t *testing.T) {
	t.Chdir(checkout(t).Dir) // whose go.mod must not count
	proxy, modules := t.TempDir(), t.TempDir()
	t.Setenv("GOPROXY", "file://"+proxy)
	t.Setenv("GOMODCACHE", modules)
	t.Cleanup(func() { // the go command leaves it read-only
		_ = filepath.WalkDir(modules, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
	})
	publish(t, proxy, "v1.0.0", toyFiles())
	publish(t, proxy, "v0.1.0", map[string]string{"go.mod": toyFiles()["go.mod"]})
	writeFiles(t, proxy, map[string]string{toyModule + "/@v/main.info": `{"Version":"v1.0.0"}`})

	for version, want := range map[string]string{"v1.0.0": "", "main": "", "v0.1.0": "is not an ACK controller", "v1.9.9": "downloading " + toyModule + "@v1.9.9: "} {
		source := Source{Module: toyModule, Version: version}
		err := source.Fetch(t.Context())
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %q", version, err, want)
		}
		if err == nil && source != (Source{Dir: filepath.Join(modules, toyModule+"@v1.0.0"), Module: toyModule, Version: "v1.0.0"}) {
			t.Errorf("%s gives %#v", version, source)
		}
	}
}

func TestRender(t *testing.T) {
	m := toyManifests(t)
	if d := m.Deployment; d.Namespace != "ack" || d.Name != "toy" {
		t.Errorf("the Deployment is %s/%s", d.Namespace, d.Name)
	}
	var names []string
	for _, object := range m.Objects {
		names = append(names, object.GetName())
	}
	if slices.Sort(names); !slices.Equal(names, []string{"a-webhook", "exports.services.k8s.aws", "toys.toy.test"}) {
		t.Errorf("the other objects are %q", names)
	}
	if len(m.CRDs) != 1 || m.CRDs[0].Name != "toys.toy.test" {
		t.Errorf("the service's own CRDs are %v", m.CRDs)
	}
}

func TestRenderErrors(t *testing.T) {
	for _, tc := range []struct{ file, text, want string }{
		{"kustomization.yaml", "resources: [missing.yaml]", "missing.yaml"},
		{"kustomization.yaml", "resources: [others.yaml]", `is not an ACK controller: config/default has no Deployment with a container named "controller"`},
		{"deployment.yaml", toyDeployment + "  replicas: many", "Deployment.v1.apps/toy"},
	} {
		source := checkout(t)
		writeFiles(t, source.Dir, map[string]string{"config/default/" + tc.file: tc.text})
		if _, err := source.Render(); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("got %v; want %s", err, tc.want)
		}
	}
}
