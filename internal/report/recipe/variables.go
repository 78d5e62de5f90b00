package recipe

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// variable stands for a value that would be another in another cluster or account.
type variable struct {
	name, value string
	// step is the place of the one whose output has the value, and path says where. For a value of the surroundings, setUp takes their place.
	step        int
	path, setUp string
}

// variables are those that some step needs, by their values.
type variables struct {
	byValue map[string]*variable
	pattern *regexp.Regexp
}

// These are the names of the surroundings that are not a part of the network.
const (
	Account = "account"
	Region  = "region"
)

// EnvironmentName gives the variable for a part of the network, which --exec sets too.
func EnvironmentName(part string) string { return "ACKDRIFT_" + shellName(part) }

var wordEnd, notInName = regexp.MustCompile(`([a-z])([A-Z])`), regexp.MustCompile(`\W+`)

func shellName(text string) string {
	return strings.ToUpper(notInName.ReplaceAllString(wordEnd.ReplaceAllString(text, "${1}_$2"), "_"))
}

// plainPath is one that kubectl and aws both take as it is.
var plainPath = regexp.MustCompile(`^(\.[A-Za-z]\w*(\[\d+\])*)+$`)

// mayBeID leaves out the values that are too plain to tell from text which merely looks the same.
func mayBeID(leaf document.Leaf) bool {
	isTelling := len(leaf.Text) >= 8 && strings.ContainsAny(leaf.Text, "0123456789") || len(leaf.Text) >= 4 && idKey.MatchString(leaf.Path)
	return isTelling && !strings.ContainsAny(leaf.Text, " \t\n\"'\\{}[]")
}

var idKey = regexp.MustCompile(`(I[Dd]|\.id|Identifier)s?(\[\d+\])?$`)

// variablesOf goes through the steps. A value that an output has before any input does is AWS's choice, so later inputs must not spell it out.
func variablesOf(scene report.Scene) *variables {
	known := map[string]*variable{}
	for _, part := range slices.Sorted(maps.Keys(scene.Surroundings)) {
		if value := scene.Surroundings[part]; value != "" {
			known[value] = ofSurroundings(part, value)
		}
	}
	used, inputs := &variables{byValue: map[string]*variable{}}, ""
	for i, step := range scene.Steps {
		input := document.Text(step.Input)
		for _, value := range patternOf(known, input).FindAllString(input, -1) {
			used.add(known[value])
		}
		inputs += input
		for _, leaf := range document.Places(step.Output) {
			if known[leaf.Text] == nil && mayBeID(leaf) && plainPath.MatchString(leaf.Path) && !strings.Contains(inputs, leaf.Text) {
				known[leaf.Text] = &variable{name: shellName(strings.Split(leaf.Key(), "[")[0]), value: leaf.Text, step: i, path: leaf.Path}
			}
		}
	}
	used.pattern = patternOf(used.byValue, inputs)
	return used
}

func ofSurroundings(part, value string) *variable {
	v := &variable{name: EnvironmentName(part), value: value, step: -1}
	switch part {
	case Account:
		v.name, v.setUp = "ACCOUNT", "ACCOUNT=$(aws sts get-caller-identity --output text --query Account)"
	case Region:
		v.name, v.setUp = "REGION", "REGION=${AWS_REGION:-$(aws configure get region)}"
	default:
		v.setUp = fmt.Sprintf(`: "${%s:?set this to your own}" # The tester had %s.`, v.name, document.OneLine(value))
	}
	return v
}

// add gives a variable a name that no other has. One that ends in a number is none of the shell's own, such as PATH.
func (all *variables) add(v *variable) {
	if all.byValue[v.value] != nil {
		return
	}
	if v.step >= 0 {
		v.name += fmt.Sprint("_", 1+len(slices.DeleteFunc(all.sorted(), func(other *variable) bool { return !strings.HasPrefix(other.name, v.name+"_") })))
	}
	all.byValue[v.value] = v
}

var wordCharacter = regexp.MustCompile(`\w`)

// patternOf matches those of some values that a text has, as whole words, and the longest where one is a part of another.
func patternOf(byValue map[string]*variable, text string) *regexp.Regexp {
	edge := func(character string) string {
		if wordCharacter.MatchString(character) {
			return `\b`
		}
		return ""
	}
	choices := []string{`[^\s\S]`} // This matches nothing.
	for value := range byValue {
		if strings.Contains(text, value) {
			choices = append(choices, edge(value[:1])+regexp.QuoteMeta(value)+edge(value[len(value)-1:]))
		}
	}
	pattern := regexp.MustCompile(strings.Join(choices, "|"))
	pattern.Longest()
	return pattern
}

func (all *variables) sorted() []*variable {
	return slices.SortedFunc(maps.Values(all.byValue), func(a, b *variable) int { return strings.Compare(a.name, b.name) })
}

func (all *variables) setBy(step int) []*variable {
	return slices.DeleteFunc(all.sorted(), func(v *variable) bool { return v.step != step })
}

func (all *variables) preamble() (text string) {
	for _, v := range all.setBy(-1) {
		text += v.setUp + "\n"
	}
	return text
}

// replace puts a text through quote, but for the values in it, whose variables' names go into format.
func (all *variables) replace(text string, quote func(string) string, format string) (result string) {
	start := 0
	for _, match := range all.pattern.FindAllStringIndex(text, -1) {
		result += quote(text[start:match[0]]) + fmt.Sprintf(format, all.byValue[text[match[0]:match[1]]].name)
		start = match[1]
	}
	return result + quote(text[start:])
}

// inWord gives a text as one word of a command.
func (all *variables) inWord(text string) string {
	return all.replace(text, shellescape.Quote, `"$%s"`)
}

// activeInHereDocument escapes all that a shell acts on there. No line of a manifest can end the document, since its text is indented.
var activeInHereDocument = strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`")

func (all *variables) inHereDocument(text string) string {
	return all.replace(text, activeInHereDocument.Replace, "${%s}")
}
