package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// readWaiters keeps the waiters that compare a member of a reply with a text. Most services have no such file.
func readWaiters(path string) (map[string]model.Waiter, error) {
	var file struct {
		Waiters map[string]struct {
			Operation string
			Acceptors []struct {
				State, Argument string
				// Expected is a text, a number or a boolean.
				Expected any
			}
		}
	}
	if err := readJSON(path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	waiters := map[string]model.Waiter{}
	for name, from := range file.Waiters {
		states := map[string][]string{}
		for _, acceptor := range from.Acceptors {
			member := strings.ReplaceAll(acceptor.Argument, "[]", "")
			if value, isText := acceptor.Expected.(string); isText && member != "" && !strings.ContainsAny(member, "([|* ") {
				states[acceptor.State] = append(states[acceptor.State], member+"="+value)
			}
		}
		if len(states["success"]) > 0 {
			waiters[name] = model.Waiter{Operation: from.Operation, Success: states["success"], Retry: states["retry"]}
		}
	}
	return waiters, nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
