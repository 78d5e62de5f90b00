package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

var (
	markup     = regexp.MustCompile(`<[^>]+>`)
	repeatable = regexp.MustCompile(`is (an )?idempotent`)
	// statedDefault matches only a whole clause, so that "the default is 29 for one sort and 30 for another" gives nothing.
	statedDefault = regexp.MustCompile(`(?:The default(?: value)? is|Default(?: value)?(?::| is)|the default setting of|The default value,) +([\w-]+)` +
		`(?: seconds| days| MB)?(?:\.\s|\.$|, (?:which|and|creates)| will be used|\s*$)`)
)

// addDocumented keeps the two things that only the documentation says of a creation: its defaults, and whether it can be repeated.
func (from original) addDocumented(name string, operation *model.Operation, shapes map[string]*model.Shape) {
	operation.Repeatable = repeatable.MatchString(from.Operations[name].Documentation)
	operation.Defaults = document.Object{}
	input := operation.Input.ShapeName
	for member, described := range from.Shapes[input].Members {
		stated := statedDefault.FindAllStringSubmatch(markup.ReplaceAllString(described.Documentation, ""), -1)
		if len(stated) != 1 {
			continue
		}
		if value, fits := valueOf(stated[0][1], shapes[shapes[input].Members[member].ShapeName]); fits {
			operation.Defaults[member] = value
		}
	}
}

// valueOf takes no free text, since a word such as "none" need not be meant as a value.
func valueOf(word string, shape *model.Shape) (value any, fits bool) {
	switch shape.Type {
	case model.Boolean:
		flag, err := strconv.ParseBool(word)
		return flag, err == nil
	case model.Integer, model.Long:
		number, err := strconv.Atoi(word)
		return number, err == nil
	default:
		i := slices.IndexFunc(shape.Enum, func(choice string) bool { return strings.EqualFold(choice, word) })
		if i < 0 {
			return nil, false
		}
		return shape.Enum[i], true
	}
}
