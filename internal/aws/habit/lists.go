package habit

import (
	"crypto/rand"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Items stands for a list in a spec. It has, for each item, the texts by which a reply may show that one and no other.
type Items [][]string

// indexOf returns which of the items a part of a reply is, or -1 if it is none or has several.
func (items Items) indexOf(data any) int {
	texts := document.Texts(data)
	isIn := func(item []string) bool {
		return slices.ContainsFunc(item, func(text string) bool { return slices.Contains(texts, text) })
	}
	first := slices.IndexFunc(items, isIn)
	if first < 0 || slices.ContainsFunc(items[first+1:], isIn) {
		return -1
	}
	return first
}

// areIn reports whether a list in a reply has several of the items.
func (items Items) areIn(list []any) bool {
	found := map[int]bool{-1: true}
	for _, each := range list {
		found[items.indexOf(each)] = true
	}
	return len(found) > 2
}

// Reverse shows the items in the opposite order from the spec's.
func Reverse(items Items) gateway.Habit {
	return func(_ *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		reply, isShown := forward(), false
		document.Walk(reply, func(_ string, value any) bool {
			if list, _ := value.([]any); items.areIn(list) {
				slices.SortStableFunc(list, func(a, b any) int { return items.indexOf(b) - items.indexOf(a) })
				isShown = true
			}
			return true
		})
		if !isShown {
			return nil, nil
		}
		return reply, nil
	}
}

// OnePerPage gives a listing that has the items in pages of one.
func OnePerPage(service *model.Service, items Items) gateway.Habit {
	return paging(service, func(_ *gateway.Call, list []any) [][]any {
		if !items.areIn(list) {
			return nil
		}
		return slices.Collect(slices.Chunk(list, 1))
	})
}

// OnSecondPage puts a resource there in a listing that does not ask for it by any of its ids, as others in the account would.
func OnSecondPage(service *model.Service, ids []string) gateway.Habit {
	resource := Items{ids}
	return paging(service, func(call *gateway.Call, list []any) [][]any {
		if resource.indexOf(call.Parameters) == 0 || resource.indexOf(list) != 0 {
			return nil
		}
		return [][]any{{}, list}
	})
}

// MaxListings is how many listings get pages. A controller that passes no token on would otherwise ask for the first page for ever.
const MaxListings = 12

// paging serves the later pages itself, since the back end knows nothing of their tokens.
func paging(service *model.Service, split func(*gateway.Call, []any) [][]any) gateway.Habit {
	later, listings := map[string]document.Object{}, 0
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		operation := service.Operations[call.Action]
		member := operation.PagedList()
		if member == "" {
			return nil, nil
		}
		if token, _ := call.Parameters[operation.Pages.InputToken].(string); token != "" {
			return later[token], nil
		}
		reply := forward()
		list, _ := reply[member].([]any)
		pages := split(call, list)
		if len(pages) == 0 || listings == MaxListings {
			return nil, nil
		}
		listings++
		var page document.Object
		for _, items := range slices.Backward(pages) {
			next := page
			page = maps.Clone(reply)
			if page[member] = items; next == nil {
				continue
			}
			token := rand.Text()
			later[token], page[operation.Pages.OutputToken] = next, token
			if operation.Output.Shape.Members[operation.Pages.More] != nil {
				page[operation.Pages.More] = true
			}
		}
		return page, nil
	}
}
