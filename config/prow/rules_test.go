package prow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
)

var (
	jobName = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)
	// Prow refuses these in a presubmit, and fewer in a periodic.
	prowEnv = strings.Fields(`CI JOB_NAME JOB_SPEC JOB_TYPE PROW_JOB_ID BUILD_ID BUILD_NUMBER REPO_OWNER REPO_NAME SRC_BASE SRC_HOST
		PULL_BASE_REF PULL_BASE_SHA PULL_REFS PULL_NUMBER PULL_PULL_SHA PULL_HEAD_REF PULL_TITLE`)
	prowMounts  = map[string]string{"logs": "/logs", "code": "/home/prow/go", "tools": "/tools"}
	kindPresets = []string{"preset-dind-enabled", "preset-kind-volume-mounts"}
)

// violations are what Prow would refuse, and what it would accept but kind cannot run with.
type violations []string

func (v *violations) require(ok bool, j *job, rule string) {
	if !ok {
		*v = append(*v, fmt.Sprintf("%s: %s", j.Name, rule))
	}
}

func check(c config) (v violations) {
	seen := map[string]bool{}
	for _, j := range c.jobs() {
		v.require(!seen[j.Name], j, "repeated name")
		seen[j.Name] = true
		v.checkJob(j)
	}
	for repository, presubmits := range c.Presubmits {
		for _, p := range presubmits {
			v.require(strings.Count(repository, "/") == 1, &p.job, "not under ORG/REPO")
			v.require(count(p.AlwaysRun, p.RunIfChanged != "", p.SkipIfOnlyChanged != "") <= 1, &p.job, "more than one condition")
			v.require((p.Trigger == "") == (p.RerunCommand == ""), &p.job, "trigger and rerun_command go together")
			for _, pattern := range []string{p.RunIfChanged, p.SkipIfOnlyChanged, p.Trigger} {
				_, err := regexp.Compile(pattern)
				v.require(err == nil, &p.job, "bad regex")
			}
		}
	}
	for _, p := range c.Periodics {
		v.require(count(p.Cron != "", p.Interval != "", p.MinimumInterval != "") == 1, &p.job, "not exactly one schedule")
		for _, interval := range []string{p.Interval, p.MinimumInterval} {
			_, err := time.ParseDuration(interval)
			v.require(interval == "" || err == nil, &p.job, "bad interval")
		}
	}
	return v
}

func (v *violations) checkJob(j *job) {
	v.require(jobName.MatchString(j.Name), j, "odd character in the name")
	v.require(len(j.Name) <= 63, j, "long name")
	v.require(j.Decorate, j, "not decorated")
	v.require(j.Spec.ServiceAccountName != "", j, "no service account to upload with")
	for label := range j.Labels {
		v.require(!strings.HasPrefix(label, "preset-") || slices.Contains(kindPresets, label), j, "unknown preset")
	}
	for _, preset := range kindPresets {
		v.require(j.Labels[preset] == "true", j, "missing preset")
	}
	v.require(len(j.Spec.Containers) == 1, j, "not one container")
	for _, c := range j.Spec.Containers {
		v.require(len(c.Command) > 0, j, "no command")
		v.require(c.SecurityContext != nil && c.SecurityContext.Privileged != nil && *c.SecurityContext.Privileged, j, "not privileged")
		seen := map[string]bool{}
		for _, env := range c.Env {
			v.require(!seen[env.Name], j, "repeated variable")
			v.require(!slices.Contains(prowEnv, env.Name), j, "reserved variable")
			seen[env.Name] = true
		}
		for _, mount := range c.VolumeMounts {
			for name, path := range prowMounts {
				v.require(mount.Name != name && mount.MountPath != path, j, "reserved mount")
			}
		}
	}
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

func TestJobsFollowProwsRules(t *testing.T) {
	for _, violation := range check(load[config](t, "jobs.yaml")) {
		t.Error(violation)
	}
}

func TestEachRuleCanFail(t *testing.T) {
	type parts struct {
		config
		pre       *presubmit
		periodic  *periodic
		container *corev1.Container
	}
	for _, test := range []struct {
		rule  string
		spoil func(parts)
	}{
		{"repeated name", func(p parts) { p.Presubmits[controllerRepo][1].Name = p.pre.Name }},
		{"odd character in the name", func(p parts) { p.pre.Name = "elbv2/drift" }},
		{"long name", func(p parts) { p.pre.Name = strings.Repeat("a", 64) }},
		{"not decorated", func(p parts) { p.periodic.Decorate = false }},
		{"no service account to upload with", func(p parts) { p.pre.Spec.ServiceAccountName = "" }},
		{"unknown preset", func(p parts) { p.pre.Labels["preset-dind"] = "true" }},
		{"missing preset", func(p parts) { p.pre.Labels["preset-dind-enabled"] = "yes" }},
		{"not one container", func(p parts) { p.pre.Spec.Containers = nil }},
		{"no command", func(p parts) { p.container.Command = nil }},
		{"not privileged", func(p parts) { p.container.SecurityContext = nil }},
		{"repeated variable", func(p parts) { p.container.Env = []corev1.EnvVar{{Name: "A"}, {Name: "A"}} }},
		{"reserved variable", func(p parts) { p.container.Env = []corev1.EnvVar{{Name: "PULL_NUMBER"}} }},
		{"reserved mount", func(p parts) { p.container.VolumeMounts = []corev1.VolumeMount{{Name: "tools", MountPath: "/mine"}} }},
		{"reserved mount", func(p parts) { p.container.VolumeMounts = []corev1.VolumeMount{{Name: "mine", MountPath: "/logs"}} }},
		{"not under ORG/REPO", func(p parts) { p.Presubmits["org"], p.Presubmits[controllerRepo] = []*presubmit{p.pre}, nil }},
		{"more than one condition", func(p parts) { p.pre.RunIfChanged = "^pkg/" }},
		{"more than one condition", func(p parts) { p.pre.SkipIfOnlyChanged = "^docs/" }},
		{"trigger and rerun_command go together", func(p parts) { p.pre.Trigger = "^/drift$" }},
		{"trigger and rerun_command go together", func(p parts) { p.pre.RerunCommand = "/drift" }},
		{"bad regex", func(p parts) { p.pre.AlwaysRun, p.pre.RunIfChanged = false, "(" }},
		{"not exactly one schedule", func(p parts) { p.periodic.Cron = "0 4 * * *" }},
		{"not exactly one schedule", func(p parts) { p.periodic.Interval = "" }},
		{"bad interval", func(p parts) { p.periodic.Interval = "1d" }},
	} {
		c := load[config](t, "jobs.yaml")
		pre := c.Presubmits[controllerRepo][0]
		test.spoil(parts{c, pre, c.Periodics[0], &pre.Spec.Containers[0]})
		if got := check(c); len(got) != 1 || !strings.HasSuffix(got[0], ": "+test.rule) {
			t.Errorf("got %q, want only %q", got, test.rule)
		}
	}
}

const controllerRepo, runtimeRepo = "aws-controllers-k8s/elbv2-controller", "aws-controllers-k8s/runtime"
