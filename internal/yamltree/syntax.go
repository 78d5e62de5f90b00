package yamltree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

func decode(text []byte) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document.Content...)
	}
}

var libraryPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// syntaxError explains why text did not decode. The library's line is often absent, one too low, or
// that of the enclosing block, so this finds the fewest lines that fail in the same way.
func syntaxError(file string, text []byte, failure error) error {
	ends := []int{0}
	for line := range bytes.Lines(text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	at := &Node{File: file, Line: sort.Search(len(ends)-1, func(lines int) bool {
		_, err := decode(text[:ends[lines]])
		return err != nil && err.Error() == failure.Error()
	})}
	cause := libraryPrefix.ReplaceAllString(failure.Error(), "")
	if strings.HasPrefix(cause, "exceeded max depth") {
		return at.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	}
	if strings.Contains(cause, "expected ','") && bytes.Contains(text, []byte("${")) {
		cause += ` (inside [] or {}, a ${variable} needs quotes)`
	}
	return fmt.Errorf("%s: not valid YAML: %s", at.Position(), cause)
}
