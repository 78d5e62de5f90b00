package kindcluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kind/pkg/cluster"
	kindcmd "sigs.k8s.io/kind/pkg/cmd"
	kindexec "sigs.k8s.io/kind/pkg/exec"
	"sigs.k8s.io/kind/pkg/log"

	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	// LogDir is the folder of kind's logs, inside the artifacts folder.
	LogDir = "cluster/kind"
	// CreateLog is kind's own output.
	CreateLog = LogDir + "/create.log"

	exportTimeout = 30 * time.Second
	maxQuotes     = 6
)

// CreateOptions says what Create makes, and where it writes.
type CreateOptions struct {
	Config Config
	// NodeImage, if set, is the image of every node, as with kind's --image.
	NodeImage string
	// Kubeconfig is the only file that gets the cluster's credentials.
	Kubeconfig string
	// Artifacts is the folder that gets LogDir.
	Artifacts string
}

// Create brings the cluster up, and returns kind's warnings. If kind fails, the error is a
// *report.Diagnosis, and the nodes' logs are in LogDir too. Call Delete even then.
func (c Cluster) Create(ctx context.Context, opts CreateOptions) (warnings []string, err error) {
	opts.Config.TypeMeta = configType
	config, err := yaml.Marshal(opts.Config)
	if err != nil {
		return nil, err
	}
	logDir := filepath.Join(opts.Artifacts, LogDir)
	if err := os.MkdirAll(logDir, 0o755); err != nil {
		return nil, err
	}
	output, err := c.inChild(ctx, bytes.NewReader(config), "create", opts.NodeImage, opts.Kubeconfig, filepath.Join(opts.Artifacts, CreateLog))
	warnings = strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	if err == nil || ctx.Err() != nil {
		return warnings, err
	}

	// The first line only says that the child failed, and the second is kind's error.
	lines := strings.Split(err.Error(), "\n")
	lines = lines[min(1, len(lines)-1):]
	diagnosis := &report.Diagnosis{
		Summary: fmt.Sprintf("kind could not create cluster %s: %s", c.Name, lines[0]), Quotes: lastWords(lines[1:]), Log: CreateLog,
	}
	ctx, cancel := context.WithTimeout(ctx, exportTimeout)
	defer cancel()
	// kind exports what it can, and always fails at something when a node is broken.
	_, _ = c.inChild(ctx, nil, "export-logs", logDir)
	return warnings, diagnosis
}

// kubeadmNoise matches the log lines and the stack trace that kubeadm prints at the verbosity that kind gives it.
var kubeadmNoise = regexp.MustCompile(`^(\s*$|[IW]\d{4} |no stack trace$|\t\S+:\d+$|[\w./-]+\.\S+$)`)

// lastWords picks the lines of a failed command's output that are likely to give the cause.
func lastWords(output []string) []string {
	output = slices.DeleteFunc(output, kubeadmNoise.MatchString)
	return output[max(0, len(output)-maxQuotes):]
}

// create runs in the child. It prints kind's warnings, and writes all that kind says to logPath.
func create(engine Engine, name string, config []byte, nodeImage, kubeconfig, logPath string) error {
	file, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer file.Close()
	logger, ok := kindcmd.NewLogger().(settableLogger)
	if !ok {
		return errors.New("this release of kind has a logger that cannot be redirected")
	}
	logger.SetWriter(file)
	logger.SetVerbosity(3) // At this level kind also logs kubeadm's output.

	provider := engine.provider(cluster.ProviderWithLogger(warningPrinter{logger}))
	err = provider.Create(name, cluster.CreateWithRawConfig(config), cluster.CreateWithNodeImage(nodeImage),
		cluster.CreateWithKubeconfigPath(kubeconfig), cluster.CreateWithRetain(true))
	if err != nil {
		logger.Error(describe(err))
	}
	return err
}

// settableLogger is the logger of kind's own command, whose type is internal to kind.
type settableLogger interface {
	log.Logger
	SetWriter(io.Writer)
	SetVerbosity(log.Level)
}

// warningPrinter also prints each warning to standard output.
type warningPrinter struct{ log.Logger }

func (w warningPrinter) Warn(message string) {
	w.Logger.Warn(message)
	fmt.Println(message)
}

func (w warningPrinter) Warnf(format string, args ...any) { w.Warn(fmt.Sprintf(format, args...)) }

// kind's calls take no context, and start engine commands that nothing could stop.
// So they run in a copy of this program, under this name, in a process group that we can kill.
const childName = "ackdrift-kind"

func (c Cluster) inChild(ctx context.Context, stdin io.Reader, verb string, args ...string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return proc.Output(ctx, &exec.Cmd{Path: self, Args: append([]string{childName, string(c.Engine), c.Name, verb}, args...), Stdin: stdin})
}

func init() {
	if len(os.Args) < 4 || os.Args[0] != childName {
		return
	}
	err := child(Engine(os.Args[1]), os.Args[2], os.Args[3], os.Args[4:])
	if err != nil {
		fmt.Fprintln(os.Stderr, describe(err))
		os.Exit(1)
	}
	os.Exit(0)
}

func child(engine Engine, name, verb string, args []string) error {
	switch verb {
	case "create":
		config, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		return create(engine, name, config, args[0], args[1], args[2])
	case "export-logs":
		return engine.provider().CollectLogs(name, args[0])
	case "load":
		return load(engine.provider(), name, args[0])
	case "kubeconfig":
		config, err := engine.provider().KubeConfig(name, false)
		fmt.Print(config)
		return err
	}
	return fmt.Errorf("unknown verb %q", verb)
}

// describe adds what a failed engine command printed, which kind's errors leave out.
func describe(err error) string {
	if failed, ok := errors.AsType[*kindexec.RunError](err); ok {
		return fmt.Sprintf("%v\n%s", err, failed.Output)
	}
	return err.Error()
}
