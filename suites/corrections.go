package suites

import (
	"os"
	"path"
	"path/filepath"

	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// MotoCorrections reads a service's built-in corrections, and then those in the controller's source.
func MotoCorrections(service string, source controller.Source) (moto.Corrections, error) {
	var corrections moto.Corrections
	file := path.Join(service, scenario.CorrectionsFile)
	if err := corrections.Read(builtIn, file, "built-in "+file); err != nil {
		return corrections, err
	}
	dir := filepath.Join(source.Dir, checkoutDir)
	err := corrections.Read(os.DirFS(dir), scenario.CorrectionsFile, filepath.Join(dir, scenario.CorrectionsFile))
	return corrections, err
}
