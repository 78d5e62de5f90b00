package scenario

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/jmespath/go-jmespath"

	"github.com/ackdrift/ackdrift/internal/document"
)

func TestCheckQueryRefuses(t *testing.T) {
	const grows = "could grow past the limit of 256 MiB"
	forty := func(step string) string { return "a" + strings.Repeat(step, 40) }
	inside := func(before, after string) string { return strings.Repeat(before, 40) + "@" + strings.Repeat(after, 40) }
	for query, want := range map[string]string{
		"lenth(a)":                      `unknown function "lenth"; did you mean "length"?`,
		"a[?b && upper(c)=='D'].e":      `unknown function "upper"; want one of abs, avg`,
		"a || {b: [sort_by(c, &f(d))]}": `unknown function "f"`,
		"@(a)":                          `unknown function ""`,
		"a[*].length(b, c)":             "gives length the wrong number of arguments, 2; it takes 1",
		"join(a)":                       "gives join the wrong number of arguments, 1; it takes 2",
		"merge()":                       "gives merge no arguments",
		"a | [0":                        "a [ is not closed",
		strings.Repeat("(", 200<<10):    "longer than the limit of 16 KiB",

		forty(" | [@,@]"):                      grows,
		forty(".[@,@]"):                        grows,
		forty(" | [@,@][]"):                    grows,
		forty(" | {a: @, b: @}"):               grows,
		forty(" | {a: @, b: @}.*"):             grows,
		forty(" | join('', [@,@])"):            grows,
		forty(" | join(@, ['a','b','c'])"):     grows,
		forty(" | to_string([@])"):             grows,
		forty(" | merge({a: @}, {b: @})"):      grows,
		forty(" | map(&`[1,2]`, @)[]"):         grows,
		forty(" | [@,@]") + " | length(@)":     grows,
		"b[?" + forty(" | [@,@]") + "]":        grows,
		inside("map(&", ", [@,@])"):            grows,
		inside("max_by([@,@], &length(", "))"): grows,
		inside("[@,@][?", "]"):                 grows,
	} {
		if err := checkQuery(query, typicalReply); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60s: got %v; want %s", query, err, want)
		}
	}
}

func TestCheckQueryAcceptsLargeOrdinaryQueries(t *testing.T) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("field%d: Attributes[?Key=='stickiness.lb_cookie.duration_seconds.%[1]d'].Value | [0]", i))
	}
	for _, query := range []string{
		"Items[0].{" + strings.Join(fields, ", ") + "}",
		"sort_by(a[].{b: b, c: join(',', sort(c[].to_string(d))), e: e[].[f, g, not_null(h, 'none')]}, &b)[].{x: [b, c], y: e[0]}",
		"a" + strings.Repeat(" | [@] | [0]", 40),
		"a" + strings.Repeat(" | [@,@]", 10),
		"join(Separator, Names)",
		`a[?b=='unknown(' && "c(" == ` + "`\"d()\"`]",
	} {
		if err := checkQuery(query, typicalReply); err != nil {
			t.Errorf("%.60s: %v", query, err)
		}
	}
}

func TestAritiesAreTheLibrarys(t *testing.T) {
	for name, arity := range arities {
		_, err := jmespath.Search(name+"("+strings.Repeat("@ ", max(arity, 1))+")", document.Object{})
		if err != nil && !strings.HasPrefix(err.Error(), "Invalid type") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSearchStopsWhatOnlyALargeReplyMakesTooLarge(t *testing.T) {
	reply := document.Object{"a": strings.Repeat("x", 1<<20)}
	for steps, want := range map[int]string{1: "<nil>", 3: "larger than the limit of 4 MiB", 10: "could grow past the limit"} {
		if _, err := search("a"+strings.Repeat(" | [@,@]", steps), reply); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%d steps: got %v; want %s", steps, err, want)
		}
	}
}

func TestPick(t *testing.T) {
	const text = `{"Widgets":[{"Name":"b","Port":8000},{"Name":"a","Port":1}]}`
	for query, want := range map[string]string{
		"Widgets[?Port==`${port}`].Name": `["b"]`,
		"sort_by(Widgets, &Name)[].Port": `[1,8000]`,
		"Absent":                         `null`,
		"length(Absent)":                 `a.yaml:11: the query failed on the reply to DescribeWidgets`,
	} {
		var reply document.Object
		if err := json.Unmarshal([]byte(text), &reply); err != nil {
			t.Fatal(err)
		}
		value, err := load(t, with("Widgets[0].Port", query))[0].Observe.Pick(reply, echo)
		got := value.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s; want %s", query, got, want)
		}
		if document.Text(reply) != text {
			t.Errorf("%s changed the reply, which the journal shares, to %s", query, reply)
		}
	}
}
