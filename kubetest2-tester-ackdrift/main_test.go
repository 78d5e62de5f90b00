package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"github.com/ackdrift/ackdrift/internal/run/options"
)

// Under the tester's name this test binary is the tester, with a check for leaked goroutines at its
// end. The end-to-end tests run it so.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != options.Program {
		os.Exit(m.Run())
	}
	code := tester(os.Args[1:])
	// Ginkgo never removes its signal handlers, and at a signal it abandons the It that is waiting.
	if err := goleak.Find(
		goleak.IgnoreAnyFunction("github.com/onsi/ginkgo/v2/internal/interrupt_handler.(*InterruptHandler).registerForInterrupts.func2"),
		goleak.IgnoreAnyFunction("github.com/onsi/ginkgo/v2/internal.RegisterForProgressSignal.func1"),
		goleak.IgnoreAnyFunction("github.com/onsi/ginkgo/v2/internal.(*Suite).runNode.func3"),
	); err != nil {
		fmt.Println(err)
		code = 99
	}
	os.Exit(code)
}
