package prow

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/ackdrift/ackdrift/internal/run/options"
)

const (
	// slowTester tears down until the test lets it end, and then claims a pass.
	slowTester = `
		for s in INT TERM HUP; do trap "event 'tester got' \$((++signals)) $s" $s; done
		event "tester started in group $(ps -o pgid= $$ | tr -d ' ')"
		pause
		event tester tore down`
	// As the real one, this exits 0 on a signal and tells its tester nothing.
	kubetest2 = `
		trap 'exit 0' INT TERM HUP
		event "kubetest2 is $$"
		env --default-signal=INT ` + tester + ` &
		wait $!`
)

func TestExitCodeIsKept(t *testing.T) {
	for _, code := range []int{0, 1, 2, 3} {
		p := newPod(t)
		p.fake(tester, `docker info && event "tester got $# arguments: $1"; exit $2`)
		p.start("--", tester, "--exec=a  'b' $c *", strconv.Itoa(code))
		p.end(code, "tester got 2 arguments: --exec=a  'b' $c *", "dockerd stopped")
		if log := read(t, filepath.Join(p.dir, "artifacts/dockerd.log")); log != "daemon log\n" {
			t.Errorf("dockerd.log holds %q", log)
		}
	}
}

func TestSignalReachesTheTesterAndTheJobAwaitsItsTeardown(t *testing.T) {
	for _, command := range []string{tester, "kubetest2"} {
		for name, test := range map[string]struct {
			signals []syscall.Signal
			want    string
		}{
			"time-out": {[]syscall.Signal{syscall.SIGINT}, "INT"},
			"abort":    {[]syscall.Signal{syscall.SIGINT, syscall.SIGTERM}, ""},
			"SIGTERM":  {[]syscall.Signal{syscall.SIGTERM}, "TERM"},
			"SIGHUP":   {[]syscall.Signal{syscall.SIGHUP}, "HUP"},
		} {
			t.Run(command+"/"+name, func(t *testing.T) {
				p := newPod(t)
				p.fake(tester, slowTester)
				p.fake("kubetest2", kubetest2)
				p.start("--", command)
				p.await("tester started")
				p.signal(test.signals...)
				p.await("tester got 1 " + test.want)
				p.await("entrypoint: waiting for the teardown")
				p.proceed()
				p.end(options.ExitEnvironment, "tester tore down", "entrypoint: interrupted by SIG"+test.want, "dockerd stopped")
				p.never("tester got 2")
			})
		}
	}
}

func TestLaterSignalDoesNotCutTheTeardownShort(t *testing.T) {
	p := newPod(t)
	p.fake(tester, slowTester)
	// The entrypoint runs a trap between two of its pauses, so by the second it has dealt with the signal.
	p.fake("sleep", `
		if [[ $1 == 0.2 && -e $POD/signalled ]]; then echo >>"$POD/pauses"; event "pause $(wc -l <"$POD/pauses")"; fi
		PATH=${PATH#*:} exec sleep 0.02`)
	p.start("--", tester)
	p.await("tester started")
	p.signal(syscall.SIGINT)
	p.await("tester got 1")
	p.signal(syscall.SIGTERM)
	p.write("signalled", "")
	p.await("pause 2")
	p.proceed()
	p.end(options.ExitEnvironment, "tester tore down", "entrypoint: interrupted by SIGINT")
	p.never("tester got 2")
}

func TestKubetest2ThatLeavesItsTesterIsNoPass(t *testing.T) {
	p := newPod(t)
	p.fake(tester, slowTester)
	p.fake("kubetest2", kubetest2)
	p.start("--", "kubetest2")
	p.await("tester started")
	if err := syscall.Kill(number(t, p.await("kubetest2 is ")), syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.await("entrypoint: waiting for the teardown")
	p.proceed()
	p.end(options.ExitEnvironment, "tester tore down", "dockerd stopped")
}

func TestZombieDoesNotHoldUpTheJob(t *testing.T) {
	p := newPod(t)
	p.fake(tester, slowTester)
	p.start("--", tester)
	zombie := exec.Command("true")
	zombie.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: number(t, p.await("tester started in group "))}
	if err := zombie.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = zombie.Wait() }()
	p.signal(syscall.SIGINT)
	p.await("tester got 1")
	p.proceed()
	p.end(options.ExitEnvironment, "tester tore down", "dockerd stopped")
}

func number(t *testing.T, text string) int {
	n, err := strconv.Atoi(text)
	if err != nil || n <= 1 {
		t.Fatalf("%q is no process id", text)
	}
	return n
}

func TestDockerThatDoesNotStartIsFatal(t *testing.T) {
	t.Run("exits", func(t *testing.T) {
		p := newPod(t)
		p.fake("dockerd", `echo "iptables: permission denied"; exit 1`)
		p.start("--", tester)
		p.end(options.ExitEnvironment, "iptables: permission denied", "entrypoint: Docker exited")
		p.never("tester ran")
	})
	t.Run("never answers", func(t *testing.T) {
		p := newPod(t)
		p.fake("docker", `exit 1`)
		p.env = append(p.env, "ACKDRIFT_DOCKER_SECONDS=1")
		p.start("--", tester)
		p.end(options.ExitEnvironment, "entrypoint: Docker did not answer within 1 s")
		p.never("tester ran")
	})
}

func TestSignalBeforeTheTesterStartsEndsTheJob(t *testing.T) {
	for name, docker := range map[string]string{"Docker is starting": `event asked; exit 1`, "Docker has started": `event asked; pause`} {
		t.Run(name, func(t *testing.T) {
			p := newPod(t)
			p.fake("docker", docker)
			p.start("--", tester)
			p.await("asked")
			p.signal(syscall.SIGINT)
			p.proceed()
			p.end(options.ExitEnvironment, "entrypoint: interrupted by SIGINT")
			p.never("tester ran")
		})
	}
}

func TestSweep(t *testing.T) {
	t.Run("one that fails does not fail the job", func(t *testing.T) {
		p := newPod(t)
		p.fake(tester, `event "tester $*"; [[ $1 != --sweep ]]`)
		p.start("--sweep=--timeout=1m -v", "--", tester, "--strict")
		p.end(options.ExitPassed, "tester --sweep --aws=account --timeout=1m -v", "entrypoint: the sweep failed", "tester --strict")
	})
	t.Run("a signal ends it and the job", func(t *testing.T) {
		p := newPod(t)
		p.fake(tester, slowTester)
		p.fake("specs", `event specs ran`)
		p.start("--sweep=", "--", "specs")
		p.await("tester started")
		p.signal(syscall.SIGINT, syscall.SIGTERM)
		p.await("tester got 1")
		p.proceed()
		p.end(options.ExitEnvironment, "tester tore down", "entrypoint: interrupted")
		p.never("specs ran")
	})
}

func TestWorkspaceWithoutAModuleIsFatal(t *testing.T) {
	p := newPod(t)
	p.start("--workspace=missing", "--", tester)
	p.end(options.ExitEnvironment, "entrypoint: cannot make a Go workspace of missing")
	p.never("tester ran")
}

func TestBadArgumentsStartNothing(t *testing.T) {
	for _, args := range [][]string{{}, {"--"}, {tester}, {"--role=x", "--", tester}, {"--workspace=", "--", tester}} {
		p := newPod(t)
		p.start(args...)
		p.end(options.ExitUsage, "entrypoint: usage")
		if p.has("artifacts") {
			t.Errorf("%q started Docker", args)
		}
	}
}
