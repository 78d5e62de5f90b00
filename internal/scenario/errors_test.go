package scenario

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// likeChain defines fixtures f0 to fN, each like the one before.
func likeChain(n int) string {
	text := header + "fixtures:\n  f0: {kind: Widget, spec: {name: x}}\n"
	for i := range n {
		text += fmt.Sprintf("  f%d: {like: f%d}\n", i+1, i)
	}
	return text
}

var refused = map[string]struct{ text, want string }{
	"empty":                 {"# nothing\n", ` the file is empty`},
	"not a mapping":         {"- a\n", `1: want a mapping, found a list`},
	"newer format":          {with("Version: 1", "Version: 2\nnovelty: 1"), `1: formatVersion is 2, and this tester reads 1`},
	"unknown service":       {with("toys", "s3"), `2: the file is for the service "s3", and the controller is for toys`},
	"unknown key":           {with("declared:", "declard:"), `12: unknown key "declard"; did you mean "declared"?`},
	"unknown inner key":     {with("  query:", "  querry:"), `11: unknown key "querry"; did you mean "query"?`},
	"missing key":           {with("field: spec.port\n", ""), `1: the key "field" is missing`},
	"key with no value":     {with("kind: Widget", "like:"), `5: want a single value, found nothing after "like:"`},
	"neither kind nor like": {with("  kind: Widget\n", ""), `5: the key "kind" is missing; give either kind or like`},
	"bad name":              {with("widget/port", "widget//port"), `3: "widget//port" cannot name a scenario`},
	"reserved name":         {with("widget/port", "feature/port"), `3: names that start with feature/ are kept`},
	"bad label":             {valid + "labels: [a&b]", `21: "a&b" cannot be a label`},
	"repeated name":         {valid + "---\n" + valid, `24: the scenario name "widget/port" is repeated; it is also at a.yaml:3`},
	"unknown kind":          {with("kind: Widget", "kind: widget"), `5: unknown kind "widget"; did you mean "Widget"?`},
	"unknown spec field":    {with("port: 80", "prt: 80"), `6: Widget.spec has no field "prt"; did you mean "port"?`},
	"required field":        {with(`name: "${name}", `, ""), `5: Widget.spec needs the field "name"`},
	"text for a number":     {with("port: 80", "port: http"), `6: Widget.spec.port: want a whole number, found "http"`},
	"not a boolean":         {with("enabled: true", "enabled: yes"), `18: Widget.spec.enabled: want true or false, found "yes"`},
	"not finite":            {with("port: 80", "ratio: NaN"), `6: Widget.spec.ratio: want a number, found "NaN"`},
	"scalar for a list":     {with("port: 80", "rules: 1"), `6: Widget.spec.rules: want a list, found a single value`},

	"a shape in itself":   {with("ModifyWidget", "NestWidget", "Port: 81", "Inside: [{Inside: [{Port: a}]}]"), `15: NestWidget.Inside[].Inside[].Port: want a whole number`},
	"unknown operation":   {with("ModifyWidget", "ModifyWidgets"), `14: unknown toys operation "ModifyWidgets"; did you mean "ModifyWidget"?`},
	"unknown input field": {with("Port: 81", "Pairs: [{key: a}]"), `15: ModifyWidget.Pairs[] has no field "key"; did you mean "Key"?`},
	"no drift":            {with("drift:\n  call: ModifyWidget\n  input: {Port: 81}", "drift: []"), `13: drift needs at least one call`},
	"observing by write":  {with("DescribeWidgets", "ModifyWidget"), `9: ModifyWidget is a write`},
	"bad query":           {with("[0].Port", "[0.Port"), `11: the query is not valid JMESPath`},
	"unknown function":    {with("[0].Port", "[?lower(Name)]"), `11: the query has the unknown function "lower"`},
	"growing query":       {with("[0].Port", strings.Repeat(" | [@,@]", 40)), `11: the query could grow past the limit`},
	"non-breaking spaces": {with("  kind", "\u00a0\u00a0kind"), `5: column 1 has a non-breaking space`},
	"trailing odd space":  {with("kind: Widget", "kind: Widget\u00a0"), `5: unknown kind "Widget\u00a0"; did you mean "Widget"?; column 15 has a non-breaking space`},

	"field not in the CRD": {with("spec.port", "spec.prot"), `7: "spec.prot" is not a field in the CRD of Widget; did you mean "port"?`},
	"field without spec":   {with("spec.port", "port"), `7: "port" is not a field in the CRD of Widget; want one of spec`},
	"field in a list":      {with("spec.port", "spec.rules.weight"), `7: "spec.rules.weight" is not a field in the CRD of Widget; a path cannot go into a list`},
	"the whole spec":       {with("spec.port", "spec"), `7: name a field under spec`},
	"bad alsoIgnore":       {valid + "alsoIgnore: spec.x", `21: "spec.x" is not a field`},
	"edit of another":      {with("{port: 82}", "{ratio: 1}"), `16: edit must change spec.port`},
	"related edit":         {with("{enabled: true}", "{port: 1}"), `18: unrelatedEdit must leave spec.port alone`},
	"edit of the parent": {
		with("spec.port", "spec.tags.team", "{port: 82}", "{tags: {team: a}}", "{enabled: true}", "{tags: null}"),
		`18: unrelatedEdit must leave spec.tags.team alone`,
	},

	"unknown variable":  {with("${name}", "${nam}"), `6: unknown variable ${nam}; did you mean "name"?`},
	"unknown network":   {with("${name}", "${network.subnet4}"), `6: unknown variable ${network.subnet4}`},
	"open variable":     {with("${name}", "${name"), `6: "${name" has no closing brace`},
	"ARN too early":     {with("${name}", "${self.arn}"), `6: ${self.arn} is not known before the resource exists`},
	"variable in query": {with("[0].Port", "[${x}]"), `11: unknown variable ${x}`},

	"variable of AWS's":      {with("${self.arn}", "${aws:username}"), `10: unknown variable ${aws:username}; if it is meant for AWS, write $${aws:username}`},
	"status too early":       {with("${name}", "${self.status.id}"), `6: ${self.status.id} is not known before the resource exists`},
	"unknown status field":   {with("${self.arn}", "${self.status.ID}"), `10: "status.ID" is not a field in the CRD of Widget; did you mean "id"?`},
	"status of many values":  {with("${self.arn}", "${self.status.parts}"), `10: status.parts of Widget is not a single value`},
	"status of a fixture":    {with("${self.arn}", "${f.status.x}") + "fixtures: {f: {kind: Widget, spec: {name: x}}}", `10: "status.x" is not a field`},
	"look-up by a write":     {with("{Port: 81}", "{Port: 81}\n  lookup: {id: {call: ModifyWidget, query: a}}"), `16: ModifyWidget is a write`},
	"look-up of a built-in":  {with("{Port: 81}", "{Port: 81}\n  lookup: {port: {call: DescribeWidgets, query: a}}"), `16: "port" cannot name a look-up`},
	"look-up of itself":      {with("{Port: 81}", "{Port: 81}\n  lookup: {id: {call: DescribeWidgets, query: '${id}'}}"), `16: unknown variable ${id}`},
	"another call's look-up": {with("  query:", "  lookup: {id: {call: DescribeWidgets, query: a}}\n  query:", "Port: 81", "Arn: '${id}'"), `16: unknown variable ${id}`},
	"unknown comparison":     {with("  query:", "  compare: unorderd\n  query:"), `11: unknown way to compare "unorderd"; did you mean "unordered"?`},

	"bare manifest":       {"apiVersion: toys.example/v1\nkind: Widget\n", `1: this is a Kubernetes manifest, not a scenario`},
	"another apiVersion":  {with("  kind:", "  apiVersion: toys.example/v0\n  kind:"), `5: the apiVersion of Widget is toys.example/v1, not toys.example/v0`},
	"unknown metadata":    {with("  kind:", "  metadata: {label: {}}\n  kind:"), `5: unknown key "label"; did you mean "labels"?`},
	"list of labels":      {with("  kind:", "  metadata: {labels: [a]}\n  kind:"), `5: metadata.labels: want a mapping, found a list`},
	"bad pasted path":     {with("  kind:", "  metadata: {annotations: {"+ack.IgnoreAnnotation+": spec.x}}\n  kind:"), `5: "spec.x" is not a field`},
	"pasted name in call": {with("  kind:", "  apiVersion: toys.example/v1\n  kind:", "${name}", "api", "${self.arn}", "api"), `11: "api" is the manifest's spec.name`},
	"Secret under test":   {with("kind: Widget\n  spec: {name: \"${name}\", port: 80}", "kind: Secret"), `5: a Secret can only be a fixture`},
	"ARN of a Secret":     {with("${self.arn}", "${s.arn}") + "fixtures: {s: {kind: Secret}}", `10: the fixture s is a Secret, which has only a name`},
	"spec of a Secret":    {header + "fixtures: {s: {kind: Secret, spec: {}}}", `3: a Secret has no spec`},
	"data of no Secret":   {header + "fixtures: {s: {kind: Widget, spec: {name: x}, data: {}}}", `3: only a Secret has data`},

	"fixture in variable": {with("${self.arn}", "${blue.arn}"), `10: unknown fixture "blue" in ${blue.arn}; there are none`},
	"fixture in needs":    {valid + "needs: [blue]", `21: unknown fixture "blue"`},
	"fixture in like":     {with("kind: Widget", "like: blue"), `5: unknown fixture "blue"`},
	"fixture attribute":   {likeChain(0) + "---\n" + with("${name}", "${f0.id}"), `11: unknown variable ${f0.id}; a fixture has a name, an arn and status.FIELD`},
	"fixture name":        {header + "fixtures:\n  self: {}", `4: "self" cannot name a fixture`},
	"repeated fixture":    {likeChain(0) + "---\n" + likeChain(0), `9: the fixture name "f0" is repeated; it is also at a.yaml:4`},
	"kind and like":       {likeChain(0) + "  b: {like: f0, kind: Widget}", `5: give either kind or like`},
	"another's fixture": {
		valid + "fixtures: {a: {kind: Widget, spec: {name: x}}}\n---\n" + with("widget/port", "other\nneeds: a"),
		`26: unknown fixture "a"`,
	},
	"cycle": {
		header + "fixtures:\n  a: {like: b}\n  b: {kind: Widget, spec: {name: '${c.arn}'}}\n  c: {kind: Widget, needs: a, spec: {name: x}}",
		`4: fixtures need one another in a cycle: a -> b -> c -> a`,
	},
	"cycle of one":       {header + "fixtures:\n  a: {like: a}", `4: fixtures need one another in a cycle: a -> a`},
	"long chain of like": {likeChain(33), `37: like goes deeper than the limit of 32 fixtures`},
	"fixtures of one name": {
		valid + "needs: [a, c]\nfixtures:\n  a: {kind: Widget, spec: {name: x}}\n  b: {like: a}\n  c: {like: a, needs: b, spec: {name: y}}",
		`23: widget/port needs the fixtures a and b, which would both be the Widget "x"`,
	},
	"unknown unique field":     {header + "kinds: {Widget: {unique: prt}}", `3: unknown field "prt"; did you mean "port"?`},
	"unknown creation":         {header + "kinds: {Widget: {creation: NestWidgit}}", `3: unknown toys operation "NestWidgit"; did you mean "NestWidget"?`},
	"write as the read":        {header + "kinds: {Widget: {read: ModifyWidget}}", `3: ModifyWidget cannot be the read of a Widget`},
	"read as the deletion":     {header + "kinds: {Widget: {deletion: DescribeWidgets}}", `3: DescribeWidgets cannot be the deletion of a Widget`},
	"unknown create-only path": {header + "kinds: {Widget: {createOnly: [spec.rules.wieght]}}", `3: unknown field "rules.wieght"; did you mean "rules.weight"?`},
	"state with spaces":        {header + "kinds: {Widget: {gone: Status = OFF}}", `3: "Status = OFF" is not a state`},
	"unquoted message":         {header + "kinds: {Widget: {notFound: [Invalid: no widget]}}", `3: put a code with a part of its message in quotes`},
	"unknown topic":            {header + "kinds: {Widget: {writeonly: port}}", `3: unknown key "writeonly"; did you mean "writeOnly"?`},
	"unknown described kind":   {header + "kinds: {Gadget: {unique: port}}", `3: unknown kind "Gadget"`},
}

func TestLoadGivesFileLineAndCause(t *testing.T) {
	kinds := widgetKinds(t)
	for name, tc := range refused {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{tc.text, "\ufeff" + strings.ReplaceAll(tc.text, "\n", "\r\n")} {
				if _, err := NewLibrary(toys, kinds).Load(files(text)); err == nil || !strings.HasPrefix(err.Error(), "a.yaml:"+tc.want) {
					t.Fatalf("got %v\nwant a.yaml:%s", err, tc.want)
				}
			}
		})
	}
}

// numbered repeats a format with the numbers from 1 to n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	manyFixtures := func(n int) string { return "fixtures:\n" + numbered("  f%d: {kind: Secret}\n", n) }
	for _, tc := range []struct {
		row   string
		limit int
		file  func(n int) string
	}{
		{"| A chain of `like` | 32 fixtures |", 32, func(n int) string {
			return likeChain(n-1) + "---\n" + with("kind: Widget", fmt.Sprint("like: f", n-1))
		}},
		{"| The fixtures that one scenario or fixture names | 256 |", 256, func(n int) string {
			return valid + "needs: [" + numbered("f%d,", n) + "]\n" + manyFixtures(n)
		}},
		{"| The fixtures that one scenario or fixture names | 256 |", 256, func(n int) string {
			return with("${self.arn}", numbered("${f%d.name}", n)) + manyFixtures(n)
		}},
		{"| The look-ups of one call | 8 |", 8, func(n int) string {
			return with("  query:", "  lookup: {"+numbered("id%d: {call: DescribeWidgets, query: a},", n)+"}\n  query:")
		}},
		{"| A query | 16 KiB,", 16 << 10, func(n int) string { return with("Widgets[0].Port", strings.Repeat("a", n)) }},
	} {
		if !strings.Contains(string(manual), tc.row) {
			t.Errorf("the manual lacks %s", tc.row)
		}
		load(t, tc.file(tc.limit))
		if _, err := NewLibrary(toys, widgetKinds(t)).Load(files(tc.file(tc.limit + 1))); !strings.Contains(fmt.Sprint(err), "the limit of") {
			t.Errorf("%s: one more gives %v", tc.row, err)
		}
	}
}

func TestLoadGivesTheFirstErrorOfEachFile(t *testing.T) {
	_, err := NewLibrary(toys, widgetKinds(t)).Load(files(with("ModifyWidget", "A", "expect: 82", "b: 1"), valid, valid))
	want := regexp.MustCompile(`^a.yaml:14: unknown toys operation .*\nc.yaml:3: .* is repeated; it is also at b.yaml:3$`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

// Each suggestion compares a name with every fixture, so making them all would take minutes.
func TestLoadStopsLookingAfterAnError(t *testing.T) {
	library := NewLibrary(toys, widgetKinds(t))
	allocations := func(n int) float64 {
		set := files(header + "fixtures:\n  a: {needs: [" + strings.Repeat("x,", n) + "]}\n" + strings.ReplaceAll(likeChain(n), header+"fixtures:\n", ""))
		return testing.AllocsPerRun(1, func() { _, _ = library.Load(set) })
	}
	if few, many := allocations(100), allocations(1000); many > 20*few {
		t.Errorf("ten times the file took %.0f times the allocations", many/few)
	}
}

// A small file can name a large model many times.
func TestLikeDoesNotCopyItsModel(t *testing.T) {
	library := NewLibrary(toys, widgetKinds(t))
	allocations := func(n int) float64 {
		text := header + "fixtures:\n  model: {kind: Widget, spec: {name: x, rules: [" + strings.Repeat("{},", n) + "]}}\n"
		for i := range n {
			text += fmt.Sprintf("  f%d: {like: model}\n", i)
		}
		return testing.AllocsPerRun(1, func() {
			if _, err := library.Load(files(text)); err != nil {
				t.Fatal(err)
			}
		})
	}
	if few, many := allocations(100), allocations(1000); many > 20*few {
		t.Errorf("ten times the file took %.0f times the allocations", many/few)
	}
}

func TestVariablesCannotExpandWithoutBound(t *testing.T) {
	many := strings.Repeat("${self.arn}", 1000)
	s := load(t, with("declared: 80", "declared: "+many, "Widgets[0].Port", "a"+many))[0]
	long := func(Variable) (string, error) { return strings.Repeat("x", 1<<20), nil }
	_, inValue := s.Declared.Value(long)
	_, inQuery := s.Observe.Pick(nil, long)
	for _, err := range []error{inValue, inQuery} {
		if !strings.HasSuffix(fmt.Sprint(err), "expand to more than the limit of 4 MiB") {
			t.Errorf("got %v; want the limit", err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(valid)
	f.Add(layered)
	f.Add(pasted)
	f.Add(lookingUp)
	for _, tc := range refused {
		f.Add(tc.text)
	}
	kinds := widgetKinds(f)
	located := regexp.MustCompile(`^a\.yaml(:[1-9]\d*: .|: the file is (empty|larger))`)
	f.Fuzz(func(t *testing.T, text string) {
		scenarios, err := NewLibrary(toys, kinds).Load(files(text))
		if err != nil && !located.MatchString(err.Error()) {
			t.Fatalf("the error has no position: %v", err)
		}
		vars := func(Variable) (string, error) { return placeholder, nil }
		for _, s := range scenarios {
			if _, err := s.Resource.Manifest(vars); err != nil {
				t.Errorf("the spec loads and does not render: %v", err)
			}
			for _, call := range append(s.Drift, s.Observe.Call) {
				if _, err := call.Input.Document(vars); err != nil {
					t.Errorf("an input loads and does not render: %v", err)
				}
			}
			if _, err := s.Declared.Value(vars); err != nil {
				t.Errorf("declared loads and does not render: %v", err)
			}
		}
	})
}
