package controller

import (
	"os"
	"path/filepath"
	"testing"
)

const toyModule = "example.test/toy-controller"

const toyDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: toy}
spec:
  template:
    spec:
      containers:
      - {name: proxy}
      - name: controller
        command: [./bin/controller, --first]
        args: [--feature-gates, "$(FEATURE_GATES)", "--endpoint=$(AWS_ENDPOINT_URL)"]
        env:
        - {name: ACK_SYSTEM_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: ACK_LOG_LEVEL, value: info}
        - {name: ACK_RESOURCE_TAGS, value: own=1}
        - {name: ENABLE_CARM, value: "true"}
        - {name: AWS_ACCESS_KEY_ID, value: theirs}
        resources: {limits: {cpu: 100m, memory: 300Mi}}
        readinessProbe: {initialDelaySeconds: 5, periodSeconds: 10}
`

const toyOthers = `
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: toys.toy.test}, spec: {group: toy.test}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: exports.services.k8s.aws}, spec: {group: services.k8s.aws}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a-webhook}, spec: {template: {spec: {containers: [{name: webhook}]}}}}
`

// toyFiles is a controller's source that needs only the standard library. Its binary prints a word.
func toyFiles() map[string]string {
	return map[string]string{
		"go.mod":                            "module " + toyModule + "\ngo 1.21\n",
		"cmd/controller/main.go":            "package main\nvar word = `plain`\nfunc main() { print(word) }\n",
		"cmd/controller/tagged.go":          "//go:build tagged\npackage main\nfunc init() { word = `tagged` }\n",
		"config/default/kustomization.yaml": "namespace: ack\nresources: [others.yaml, deployment.yaml]\n",
		"config/default/others.yaml":        toyOthers,
		"config/default/deployment.yaml":    toyDeployment,
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// checkout also gives the test a cache of its own, and keeps the go command off the network.
func checkout(t *testing.T) Source {
	t.Helper()
	for name, value := range map[string]string{
		"ACKDRIFT_CACHE": t.TempDir(), "GOENV": "off", "GOFLAGS": "", "GOWORK": "off", "GOTOOLCHAIN": "local",
		"GOPROXY": "off", "GOSUMDB": "off", "GOPRIVATE": "", "GONOPROXY": "",
	} {
		t.Setenv(name, value)
	}
	dir := t.TempDir()
	writeFiles(t, dir, toyFiles())
	source, err := Parse(dir)
	must(t, err)
	return source
}

func toyManifests(t *testing.T) *Manifests {
	t.Helper()
	m, err := checkout(t).Render()
	must(t, err)
	return m
}
