package scenario

import (
	"fmt"
	"strings"
	"testing"
)

func TestCollision(t *testing.T) {
	const (
		model      = "fixtures: {f: {kind: Widget, spec: {name: fixed}}}\n"
		uniquePort = "kinds: {Widget: {unique: port}}\n"
		none       = "<nil>"
	)
	for name, tc := range map[string]struct{ text, want string }{
		"own name":              {valid, none},
		"part of the name":      {with("${name}", "api-${port}"), none},
		"literal in a fixture":  {valid + model + "needs: f", none},
		"model's name replaced": {with("kind: Widget", "like: f") + model, none},
		"name is not unique":    {with("${name}", "api") + "kinds: {Widget: {unique: []}}", none},
		"own ports":             {with("port: 80", `port: "${port}"`, "Port: 81", `Port: "${port2}"`) + uniquePort, none},
		"no port":               {with(", port: 80", "", "Port: 81", "Arn: a") + uniquePort, none},

		"literal name":     {with("${name}", "api"), `a.yaml:6: spec.name is "api" for every check of widget/port, and each check needs a Widget of its own; write ${name}`},
		"escaped variable": {with("${name}", "$${name}"), `a.yaml:6: spec.name is "$${name}"`},
		"inherited name":   {with("kind: Widget", "like: f", `name: "${name}", `, "") + model, `a.yaml:21: spec.name is "fixed"`},
		"shared variables": {with("${name}", "${f.name}-${network.vpc}") + model, `a.yaml:6: spec.name is "${f.name}-${network.vpc}"`},
		"literal port":     {valid + uniquePort, `a.yaml:6: spec.port is "80" for every check of widget/port, and each check needs a Widget of its own; write ${port}`},
		"shared rule":      {header + uniquePort + "---\n" + valid, `a.yaml:10: spec.port is "80"`},
		"literal drift":    {with("port: 80", `port: "${port}"`) + uniquePort, `a.yaml:15: every check of widget/port would drift spec.port to "81", which only one Widget can have; use ${port2}`},
	} {
		if got := fmt.Sprint(load(t, tc.text)[0].Collision); !strings.HasPrefix(got, tc.want) {
			t.Errorf("%s: got %s; want %s", name, got, tc.want)
		}
	}
}
