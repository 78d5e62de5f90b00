package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/ackdrift/ackdrift/internal/cluster/health"
)

// AnyPort is the address to give a program, so that it chooses a port itself. A port that was chosen
// for it could be somebody else's by the time that it listens.
const AnyPort = "127.0.0.1:0"

// answerTimeout keeps a port that is open, and not yet served, from hiding the program's other ports.
const answerTimeout = 5 * time.Second

// FindURL returns the URL at which the program answers a GET of path with 200, without the path.
// It asks only the program's own sockets, so it cannot take a stranger for the program.
func (d *Daemon) FindURL(ctx context.Context, path string) (string, error) {
	listening := listeningByLsof
	if runtime.GOOS == "linux" {
		listening = listeningByProc
	}
	addresses, err := listening(ctx, d.group.ID())
	if err != nil {
		return "", fmt.Errorf("looking for its port: %w", err)
	}
	err = errors.New("it listens at no port")
	for _, address := range addresses {
		ctx, cancel := context.WithTimeout(ctx, answerTimeout)
		err = health.HTTPProbe("http://" + address + path)(ctx)
		cancel()
		if err == nil {
			return "http://" + address, nil
		}
	}
	return "", err
}

// listeningRow matches a row of /proc/net/tcp that listens at 127.0.0.1, and captures its port in hex and its inode.
var listeningRow = regexp.MustCompile(`(?m)^ *\d+: (?:0100007F|7F000001):([0-9A-F]{4}) \S+ 0A(?: +\S+){5} +(\d+)`)

// listeningByProc returns each HOST:PORT on loopback at which a process group listens.
func listeningByProc(_ context.Context, group int) ([]string, error) {
	processes, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	files := map[string]bool{}
	for _, process := range processes {
		// A process can end at any time, and then has no files.
		pid, notProcess := strconv.Atoi(process.Name())
		if its, _ := syscall.Getpgid(pid); notProcess != nil || its != group {
			continue
		}
		descriptors, _ := filepath.Glob(filepath.Join("/proc", process.Name(), "fd", "*"))
		for _, descriptor := range descriptors {
			file, _ := os.Readlink(descriptor)
			files[file] = true
		}
	}
	table, err := os.ReadFile("/proc/net/tcp")
	var addresses []string
	for _, row := range listeningRow.FindAllStringSubmatch(string(table), -1) {
		if port, _ := strconv.ParseUint(row[1], 16, 16); files["socket:["+row[2]+"]"] {
			addresses = append(addresses, fmt.Sprintf("127.0.0.1:%d", port))
		}
	}
	return addresses, err
}

// listeningByLsof does the same on macOS, which has no /proc and always has lsof.
func listeningByLsof(ctx context.Context, group int) ([]string, error) {
	program, err := exec.LookPath("lsof")
	if err != nil {
		program = "/usr/sbin/lsof" // Not every PATH has that folder.
	}
	output, err := exec.CommandContext(ctx, program, "-nP", "-a", "-g", strconv.Itoa(group), "-iTCP@127.0.0.1", "-sTCP:LISTEN", "-Fn").Output()
	// lsof also exits with 1 when it finds nothing.
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return nil, err
	}
	var addresses []string
	for line := range strings.FieldsSeq(string(output)) {
		if address, isName := strings.CutPrefix(line, "n"); isName {
			addresses = append(addresses, address)
		}
	}
	return addresses, nil
}
