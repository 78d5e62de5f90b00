// Printer prints numbered lines, in the pattern that its argument names. The last line starts with
// "end", so that a reader can tell a whole log from one that stops short.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

var printed int

func say(text string) {
	printed++
	fmt.Println(printed, text)
}

func main() {
	term := make(chan os.Signal, 1)
	signal.Notify(term, syscall.SIGTERM)
	switch os.Args[1] {
	case "crash":
		say(fmt.Sprint("instance ", time.Now().UnixNano()))
		say("end")
		os.Exit(1)
	case "tick":
		tickUntil(term)
		for range 20 {
			say("terminating")
			time.Sleep(10 * time.Millisecond)
		}
	case "flood":
		flood()
		tickUntil(term)
	}
	say("end")
}

func tickUntil(term <-chan os.Signal) {
	for {
		select {
		case <-term:
			return
		case <-time.After(10 * time.Millisecond):
			say("tick")
		}
	}
}

// flood takes over 20 s, because the kubelet looks for logs to rotate only every 10 s.
func flood() {
	kib := strings.Repeat("x", 1<<10)
	for i := range 30 << 10 {
		say(kib)
		if i == 15<<10 {
			say(strings.Repeat("y", 1<<20))
		}
		if i%15 == 0 {
			time.Sleep(10 * time.Millisecond)
		}
	}
	say("flooded")
}
