// Package yamltree reads users' YAML and JSON files into trees that remember their lines and keep scalars
// as text, so that errors can point at a line and the reader decides what is a number.
package yamltree

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one file. Depth, nodes and text are counted with aliases expanded.
const (
	MaxBytes = 256 << 10
	MaxDepth = 32
	MaxNodes = 50_000
	maxText  = 4 << 20
)

// Read returns the documents of a file, without the empty ones. Errors call the file shown.
func Read(fsys fs.FS, path, shown string) ([]*Node, error) {
	text, err := readFile(fsys, path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shown, err)
	}
	return parse(shown, string(text))
}

func readFile(fsys fs.FS, path string) ([]byte, error) {
	info, err := fs.Stat(fsys, path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // Opening a pipe would block.
		return nil, errors.New("not a regular file")
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("the file is larger than the limit of %d KiB", MaxBytes>>10)
	}
	text, err := fs.ReadFile(fsys, path)
	if err == nil {
		text, _, err = transform.Bytes(toUTF8(), text)
	}
	return text, err
}

func toUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func parse(file, text string) ([]*Node, error) {
	lines := strings.SplitAfter(text, "\n")
	// The name cannot decide between the formats, since a pipe has none.
	decoded, jsonErr := decodeJSON(file, text)
	if jsonErr != nil {
		var err error
		decoded, err = decode(text)
		if err != nil && IsJSONName(file) {
			return nil, jsonErr
		}
		if err != nil {
			return nil, syntaxError(file, lines, err)
		}
	}
	var documents []*Node
	c := converter{file: file, lookalikes: findLookalikes(lines)}
	for _, document := range decoded {
		node, err := c.convert(document, 0)
		if err != nil {
			return nil, err
		}
		if node.Kind != Null {
			documents = append(documents, node)
		}
	}
	return documents, nil
}

type converter struct {
	file        string
	lookalikes  lookalikes
	nodes, text int
}

func (c *converter) convert(from *yaml.Node, depth int) (*Node, error) {
	if from.Kind == yaml.AliasNode {
		from = from.Alias
	}
	node := &Node{File: c.file, Line: from.Line, lookalikes: c.lookalikes}
	c.nodes++
	c.text += len(from.Value)
	if c.nodes > MaxNodes {
		return nil, node.Errorf("the file expands to more than the limit of %d values and keys", MaxNodes)
	}
	if c.text > maxText {
		return nil, node.Errorf("the file expands to more than the limit of %d MiB of text", maxText>>20)
	}
	if depth > MaxDepth {
		return nil, node.Errorf("nested deeper than the limit of %d levels, or an anchor contains itself", MaxDepth)
	}
	switch from.Kind {
	case yaml.MappingNode:
		node.Kind = Mapping
		return node, c.mapping(node, from.Content, depth)
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range from.Content {
			converted, err := c.convert(item, depth+1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, converted)
		}
	default:
		if from.ShortTag() != "!!null" {
			node.Kind, node.Text = Scalar, from.Value
		}
	}
	return node, nil
}

func (c *converter) mapping(node *Node, content []*yaml.Node, depth int) error {
	var merged []*Node
	lines := map[string]int{}
	for pair := range slices.Chunk(content, 2) {
		key, err := c.convert(pair[0], depth+1)
		if err != nil {
			return err
		}
		value, err := c.convert(pair[1], depth+1)
		switch {
		case err != nil:
			return err
		case pair[0].ShortTag() == "!!merge":
			merged = append(merged, value.OneOrMany()...)
		case key.Kind != Scalar:
			return key.Errorf("a key must be text")
		case lines[key.Text] != 0:
			return key.Errorf("the key %q is repeated; it is also on line %d", key.Text, lines[key.Text])
		default:
			lines[key.Text], value.key = key.Line, key.Text
			node.Entries = append(node.Entries, Entry{key, value})
		}
	}
	for _, source := range merged {
		if source.Kind != Mapping {
			return source.Errorf("<< takes a mapping")
		}
		for _, entry := range source.Entries {
			if lines[entry.Key.Text] == 0 {
				lines[entry.Key.Text] = entry.Key.Line
				node.Entries = append(node.Entries, entry)
			}
		}
	}
	return nil
}
