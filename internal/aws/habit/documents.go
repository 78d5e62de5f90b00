package habit

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Respell gives a JSON document back with other whitespace, and its keys in another order. In the statements of a
// policy, a list also comes in another order, and a list of one as its item.
func Respell(declared string) gateway.Habit {
	want := document.ValueOf(document.Expand(declared))
	return rewriting(func(reply document.Object) any {
		return document.Map(reply, func(_ string, value any) any {
			if text, isText := value.(string); isText && document.ValueOf(document.Expand(text)).Equal(want) {
				return spell(document.Decode(text), "")
			}
			return value
		})
	})
}

// spell writes decoded JSON, which is at a path in its document.
func spell(data any, path string) string {
	var parts []string
	switch data := data.(type) {
	case document.Object:
		for _, key := range slices.Backward(slices.Sorted(maps.Keys(data))) {
			parts = append(parts, document.JSON(key)+" : "+spell(data[key], path+"."+key))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, item := range data {
			parts = append(parts, spell(item, path))
		}
		if strings.HasPrefix(path, ".Statement.") {
			if slices.Reverse(parts); len(parts) == 1 {
				return parts[0]
			}
		}
		return "[ " + strings.Join(parts, ", ") + " ]"
	default:
		return document.JSON(data)
	}
}
