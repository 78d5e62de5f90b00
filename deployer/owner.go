package deployer

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// ownerAnnotation is HOST/PID of the run that added an object.
const ownerAnnotation = "ackdrift.dev/owner"

func thisProcess() string {
	host, _ := os.Hostname()
	return host + "/" + strconv.Itoa(os.Getpid())
}

// ownerHasExited is true only of an owner on this machine, since no other can be asked.
func ownerHasExited(owner string) bool {
	host, _ := os.Hostname()
	text, onThisHost := strings.CutPrefix(owner, host+"/")
	pid, err := strconv.Atoi(text)
	if !onThisHost || err != nil || pid <= 0 {
		return false
	}
	// This process has added nothing yet, so an owner with its id was an earlier one, as in a restarted container.
	if pid == os.Getpid() {
		return true
	}
	err = syscall.Kill(pid, 0)
	return errors.Is(err, syscall.ESRCH)
}
