package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const ref = "registry.invalid/controller:abc"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWrite(t *testing.T) {
	binary, archive := filepath.Join(t.TempDir(), "built"), filepath.Join(t.TempDir(), "image.tar")
	check(t, os.WriteFile(binary, []byte("program"), 0o600))
	check(t, Write(archive, ref, binary, "arm64"))

	tag, err := name.NewTag(ref)
	check(t, err)
	img, err := tarball.ImageFromPath(archive, &tag)
	check(t, err)
	config, err := img.ConfigFile()
	check(t, err)
	got := []string{config.Platform().String(), config.Config.User, fmt.Sprint(config.Config.Entrypoint)}

	contents := mutate.Extract(img)
	defer contents.Close()
	for files := tar.NewReader(contents); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, err)
		data, err := io.ReadAll(files)
		check(t, err)
		got = append(got, fmt.Sprintf("%s %s %q", header.FileInfo().Mode(), filepath.Clean(header.Name), data))
	}
	want := []string{"linux/arm64", "65532", "[/bin/controller]", `drwxr-xr-x bin ""`, `-rwxr-xr-x bin/controller "program"`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWriteNamesWhatIsWrong(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("built", nil, 0o600))
	for _, tc := range []struct{ archive, ref, binary, want string }{
		{"image.tar", "Not A Tag", "built", "Not A Tag"},
		{"image.tar", ref, "absent", "packing absent"},
		{"absent/image.tar", ref, "built", "absent/image.tar"},
	} {
		if err := Write(tc.archive, tc.ref, tc.binary, "amd64"); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("got %v; want an error with %q", err, tc.want)
		}
	}
}
