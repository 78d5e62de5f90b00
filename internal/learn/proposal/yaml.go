package proposal

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/document"
)

// ordered is a mapping whose keys keep their order, each on a line of its own. An object's are sorted.
type ordered []entry

type entry struct {
	key   string
	value any
}

func encode(file ordered) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(nodeOf(file)) // The nodes are well formed, and a buffer takes any write.
	return text.Bytes()
}

// maxFlowWidth is the most text that a list or an object may have to stand on one line.
const maxFlowWidth = 80

func nodeOf(data any) *yaml.Node {
	switch data := data.(type) {
	case ordered:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, e := range data {
			n.Content = append(n.Content, nodeOf(e.key), nodeOf(e.value))
		}
		return n
	case document.Object:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			n.Content = append(n.Content, nodeOf(key), nodeOf(data[key]))
		}
		n.Style = styleOf(data, n.Content)
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range data {
			n.Content = append(n.Content, nodeOf(item))
		}
		n.Style = styleOf(data, n.Content)
		return n
	case string:
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: data}
		if strings.Contains(data, "\n") {
			n.Style = yaml.LiteralStyle
		}
		return n
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: document.Text(data)}
	}
}

// styleOf puts a list or an object on one line if it is short, and no part of it takes several.
func styleOf(data any, parts []*yaml.Node) yaml.Style {
	const blockStyle = 0
	if slices.ContainsFunc(parts, takesSeveralLines) || len(document.JSON(data)) > maxFlowWidth {
		return blockStyle
	}
	return yaml.FlowStyle
}

func takesSeveralLines(n *yaml.Node) bool {
	if n.Kind == yaml.ScalarNode {
		return n.Style == yaml.LiteralStyle
	}
	return n.Style != yaml.FlowStyle
}
