package yamltree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/transform"
)

// IsJSONName reports whether a file's name says that it holds JSON.
func IsJSONName(name string) bool { return strings.EqualFold(path.Ext(name), ".json") }

// JSONKeys returns the keys of the object with which a file starts, up to any mistake in it.
// They show what a file is meant to be, even if Read would refuse it.
func JSONKeys(fsys fs.FS, path string) (keys []string) {
	if info, err := fs.Stat(fsys, path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := fsys.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	decoder := json.NewDecoder(transform.NewReader(io.LimitReader(file, MaxBytes), toUTF8()))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		keys = append(keys, key)
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}

// jsonDecoder gives JSON the form that the YAML library gives YAML. That library refuses some valid JSON,
// such as the escape \/ and surrogate pairs, and alters some characters in strings.
type jsonDecoder struct {
	*json.Decoder
	text string
	// line is the one on which the byte at offset is.
	line, offset int
}

// decodeJSON reads any number of objects and arrays.
func decodeJSON(file, text string) ([]*yaml.Node, error) {
	d := jsonDecoder{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	d.UseNumber()
	var documents []*yaml.Node
	for {
		document, err := d.value()
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err == nil && document.Kind == yaml.ScalarNode {
			err = errors.New("want an object or an array")
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: not valid JSON: %w", file, d.line, err)
		}
		documents = append(documents, document)
	}
}

func (d *jsonDecoder) token() (json.Token, error) {
	token, err := d.Token()
	passed := d.text[d.offset:d.InputOffset()]
	d.line, d.offset = d.line+strings.Count(passed, "\n"), d.offset+len(passed)
	if err == nil && !utf8.ValidString(passed) {
		err = errors.New("invalid UTF-8; save the file as UTF-8")
	}
	return token, err
}

func (d *jsonDecoder) value() (*yaml.Node, error) {
	token, err := d.token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Line: d.line, Kind: yaml.ScalarNode}
	switch token {
	case json.Delim('{'):
		node.Kind = yaml.MappingNode
		err = d.content(node)
	case json.Delim('['):
		node.Kind = yaml.SequenceNode
		err = d.content(node)
	case nil:
		node.Tag = "!!null"
	default:
		node.Tag, node.Value = "!!str", fmt.Sprint(token)
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return node, err
}

// content reads up to and including the closing bracket.
func (d *jsonDecoder) content(parent *yaml.Node) error {
	for d.More() {
		child, err := d.value()
		if err != nil {
			return err
		}
		parent.Content = append(parent.Content, child)
	}
	_, err := d.token()
	return err
}
