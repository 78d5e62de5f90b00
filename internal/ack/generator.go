package ack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// generator is what is read of generator.yaml, the configuration from which ACK generated a controller.
type generator struct {
	Ignore     struct{ Operations []string }
	Operations map[string]struct {
		Types     names `json:"operation_type"`
		Resources names `json:"resource_name"`
	}
	Resources map[string]resourceConfig
}

type resourceConfig struct {
	Fields  map[string]fieldConfig
	Hooks   map[string]struct{}
	Renames struct {
		Operations map[string]struct {
			Input map[string]string `json:"input_fields"`
		}
	}
	Exceptions struct {
		// Errors are by HTTP status.
		Errors map[string]struct {
			Code   string
			Prefix string `json:"message_prefix"`
			Suffix string `json:"message_suffix"`
		}
		TerminalCodes []string `json:"terminal_codes"`
	}
	Synced struct {
		When []struct {
			Path string
			In   []string
		}
	}
	Find   customMethod `json:"find_operation"`
	Update customMethod `json:"update_operation"`
}

type customMethod struct {
	Name string `json:"custom_method_name"`
}

type fieldConfig struct {
	From         struct{ Operation, Path string }
	References   *Reference
	IsPrimaryKey bool `json:"is_primary_key"`
	IsAttribute  bool `json:"is_attribute"`
	IsSecret     bool `json:"is_secret"`
	IsDocument   bool `json:"is_document"`
	IsIAMPolicy  bool `json:"is_iam_policy"`
	// LateInitialize is set, if only to {}, for a field that gets AWS's default.
	LateInitialize json.RawMessage `json:"late_initialize"`
}

// names is one name, or a list of them.
type names []string

func (n *names) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]string)(n))
}

// have reports whether one of some names is among these. The generator takes both ReadOne and read_one.
func (n names) have(wanted ...string) bool {
	return slices.ContainsFunc(n, func(name string) bool { return containsFold(wanted, strings.ReplaceAll(name, "_", "")) })
}

func containsFold(texts []string, wanted string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(text, wanted) })
}

// readGenerator returns an empty configuration for a controller that has no such file.
func readGenerator(dir string) (config generator, err error) {
	file := filepath.Join(dir, "generator.yaml")
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	}
	if err != nil {
		return config, err
	}
	if err := yaml.Unmarshal(text, &config); err != nil {
		return config, fmt.Errorf("%s is not a configuration of ACK's code generator: %w", file, err)
	}
	return config, nil
}

// resource ignores case, since the file has Vpc for the kind VPC.
func (g generator) resource(kind string) resourceConfig {
	for name, config := range g.Resources {
		if strings.EqualFold(name, kind) {
			return config
		}
	}
	return resourceConfig{}
}
