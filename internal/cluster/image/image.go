// Package image assembles a container image from one static binary, with no daemon and no base image.
package image

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// Write saves to archive a Linux image tagged ref whose entrypoint is binary, at /bin/controller.
func Write(archive, ref, binary, arch string) error {
	tag, err := name.NewTag(ref)
	if err != nil {
		return err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		r, w := io.Pipe()
		go func() { w.CloseWithError(writeLayer(w, binary)) }()
		return r, nil
	}, tarball.WithCompressionLevel(gzip.NoCompression)) // it only travels to a node on this machine
	if err != nil {
		return fmt.Errorf("packing %s: %w", binary, err)
	}
	img, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch,
		RootFS: v1.RootFS{Type: "layers"},
		// runAsNonRoot can only be verified for a numeric user.
		Config: v1.Config{Entrypoint: []string{"/bin/controller"}, User: "65532", WorkingDir: "/"},
	})
	if err != nil {
		return err
	}
	img, err = mutate.AppendLayers(img, layer)
	if err != nil {
		return err
	}
	return tarball.WriteToFile(archive, tag, img)
}

func writeLayer(w io.Writer, binary string) error {
	f, err := os.Open(binary)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	layer := tar.NewWriter(w)
	for _, header := range []*tar.Header{
		{Name: "bin/", Typeflag: tar.TypeDir, Mode: 0o755},
		{Name: "bin/controller", Mode: 0o755, Size: info.Size()},
	} {
		if err := layer.WriteHeader(header); err != nil {
			return err
		}
	}
	if _, err := io.Copy(layer, f); err != nil {
		return err
	}
	return layer.Close()
}
