package prow

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// These types have only fields that Prow knows, under Prow's names, so strict decoding finds a misspelling.
type config struct {
	Presubmits map[string][]*presubmit `json:"presubmits"`
	Periodics  []*periodic             `json:"periodics"`
}

type job struct {
	Name           string            `json:"name"`
	Cluster        string            `json:"cluster"`
	Labels         map[string]string `json:"labels"`
	MaxConcurrency int               `json:"max_concurrency"`
	Decorate       bool              `json:"decorate"`
	Decoration     struct {
		Timeout     metav1.Duration `json:"timeout"`
		GracePeriod metav1.Duration `json:"grace_period"`
	} `json:"decoration_config"`
	PathAlias string         `json:"path_alias"`
	ExtraRefs []ref          `json:"extra_refs"`
	Spec      corev1.PodSpec `json:"spec"`
}

type presubmit struct {
	job
	AlwaysRun         bool   `json:"always_run"`
	Optional          bool   `json:"optional"`
	RunIfChanged      string `json:"run_if_changed"`
	SkipIfOnlyChanged string `json:"skip_if_only_changed"`
	Trigger           string `json:"trigger"`
	RerunCommand      string `json:"rerun_command"`
}

type periodic struct {
	job
	Cron            string `json:"cron"`
	Interval        string `json:"interval"`
	MinimumInterval string `json:"minimum_interval"`
}

type ref struct {
	Org       string `json:"org"`
	Repo      string `json:"repo"`
	BaseRef   string `json:"base_ref"`
	PathAlias string `json:"path_alias"`
	WorkDir   bool   `json:"workdir"`
}

func (c config) jobs() []*job {
	var all []*job
	for _, presubmits := range c.Presubmits {
		for _, p := range presubmits {
			all = append(all, &p.job)
		}
	}
	for _, p := range c.Periodics {
		all = append(all, &p.job)
	}
	return all
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func load[T any](t *testing.T, path string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(read(t, path)), &value); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return value
}

func TestMisspeltFieldsAreRefused(t *testing.T) {
	for field, typo := range map[string]string{"always_run": "always_runs", "grace_period": "gracePeriod", "privileged": "privilege"} {
		text := strings.Replace(read(t, "jobs.yaml"), field+":", typo+":", 1)
		if err := yaml.UnmarshalStrict([]byte(text), new(config)); err == nil || !strings.Contains(err.Error(), typo) {
			t.Errorf("decoding with %s gave %v", typo, err)
		}
	}
}

func TestSpyglassShowsEachArtifactInItsLens(t *testing.T) {
	type settings struct {
		Deck struct {
			Spyglass struct {
				Lenses []struct {
					Lens     struct{ Name string }
					Required []string `json:"required_files"`
					Optional []string `json:"optional_files"`
				}
			}
		}
	}
	const log = "artifacts/controller_logs/ack-elbv2-controller-6d9f7-x2k4q/controller.0.log"
	files := []string{
		"started.json", "finished.json", "build-log.txt", log, "artifacts/junit_ackdrift.xml", "artifacts/report.html",
		"artifacts/report.json", "artifacts/metadata.json", "artifacts/aws_calls.jsonl", "artifacts/dockerd.log",
	}
	got := map[string][]string{}
	for _, lens := range load[settings](t, "spyglass.yaml").Deck.Spyglass.Lenses {
		for _, pattern := range slices.Concat(lens.Required, lens.Optional) {
			matched := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !regexp.MustCompile(pattern).MatchString(file) })
			if len(matched) == 0 {
				t.Errorf("the %s lens waits for %s, which no job writes", lens.Lens.Name, pattern)
			}
			got[lens.Lens.Name] = append(got[lens.Lens.Name], matched...)
		}
	}
	want := map[string][]string{
		"metadata": {"started.json", "finished.json"},
		"buildlog": {"build-log.txt", log},
		"junit":    {"artifacts/junit_ackdrift.xml"},
		"html":     {"artifacts/report.html"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files by lens (-want +got):\n%s", diff)
	}
}
