package run

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/report"
)

// snapshot is the part of the report that other goroutines add to.
func (r *run) snapshot() *report.Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &report.Report{Phases: slices.Clone(r.phases), Diagnoses: slices.Clone(r.diagnoses), Notices: slices.Clone(r.notices)}
}

// writeReports writes what is known so far, and returns it.
func (r *run) writeReports() *report.Report {
	r.checkArtifacts()
	current := r.report()
	if err := r.folder.WriteReports(current); err != nil {
		r.fail(err)
		return r.report()
	}
	return current
}

// checkArtifacts fails a run whose evidence has been deleted.
func (r *run) checkArtifacts() {
	var logs []string
	if r.controller != nil {
		logs = r.controller.Logs()
	}
	if r.aws == options.Moto && r.backend != nil {
		logs = append(logs, moto.Log)
	}
	if err := r.folder.CheckLoss(logs); err != nil {
		r.fail(err)
	}
}

func (r *run) report() *report.Report {
	out := r.snapshot()
	out.FormatVersion, out.RunID, out.Started, out.Seconds = report.FormatVersion, r.id, r.started, report.Seconds(time.Since(r.started))
	out.Settings = report.Settings{
		Tester: r.version, Cluster: r.opts.Cluster, Controller: r.source.String(), FeatureGates: r.opts.Gates.String(),
		AWS: cmp.Or(r.aws, r.opts.AWS), Seed: r.opts.Seed, Parallel: r.opts.Parallel, Strict: r.opts.Strict,
	}
	if r.cluster != nil {
		out.Settings.Cluster = r.cluster.Mode
	}
	if r.controller != nil {
		out.Settings.Generation, out.Instances = r.controller.Generation(), r.controller.Instances()
	}
	out.Unfinished = !slices.ContainsFunc(out.Phases, func(p report.Phase) bool { return p.Name == "teardown" })
	out.Specs = []report.Spec{}
	if r.suite != nil {
		out.Specs, out.Coverage = r.suite.Unstarted(), r.suite.Coverage()
	}
	if r.results != nil {
		out.Specs, out.Trials = r.results.Specs, r.trialsWithLogs()
		out.Notices = append(out.Notices, r.suite.Notices(r.results.Specs)...)
	}
	for _, instance := range out.Instances {
		if len(instance.Gaps) > 0 {
			out.Notices = append(out.Notices, instance.Path+" may lack lines: "+instance.Gaps[0])
		}
	}
	if len(out.Instances) > 0 && len(out.Diagnoses) > 0 && r.mayBeCutOff(out.Diagnoses[0]) {
		out.Notices = append(out.Notices, gatewayAdvice(r.cluster.Mode, r.endpoint)...)
	}

	switch {
	case len(out.Diagnoses) > 0:
		out.ExitCode = options.ExitEnvironment
		out.Verdict, _, _ = strings.Cut(out.Diagnoses[0].Summary, "\n")
	case r.failure != "":
		out.ExitCode, out.Verdict = options.ExitFailed, r.failure
	default:
		out.Verdict = cmp.Or(report.Tally(out.Specs), "the command succeeded")
	}
	if out.ExitCode != options.ExitPassed {
		out.Repeat = r.repeatCommand(out)
	}
	return out
}

// mayBeCutOff reports whether the controller has made no call, and gave no reason other than the gateway.
func (r *run) mayBeCutOff(d report.Diagnosis) bool {
	words := strings.Join(d.Quotes, "")
	return !r.gateway.HeardFrom(gateway.Controller) && r.outside.Err() == nil && (words == "" || strings.Contains(words, r.endpoint))
}

// gatewayAdvice is for a controller that never reached the gateway. No firewall stands on loopback.
func gatewayAdvice(cluster, endpoint string) []string {
	const never = "the controller never reached the gateway at "
	address, err := url.Parse(endpoint)
	loopback := err == nil && (address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback())
	switch {
	case !loopback:
		return []string{never + endpoint + "; check the firewall, or give another address with --gateway-address"}
	case cluster != "local":
		return []string{never + endpoint + ", which in a pod is the pod itself; give another address with --gateway-address"}
	}
	return nil
}

func (r *run) trialsWithLogs() []report.Trial {
	trials := slices.Clone(r.results.Trials)
	for i := range trials {
		t := &trials[i]
		t.Events = append(slices.Clone(t.Events), r.controller.Logbook.About(t.Resource)...)
		slices.SortStableFunc(t.Events, func(a, b report.Event) int { return a.Time.Compare(b.Time) })
	}
	return trials
}
