// Package process has the natives that start, watch and end other processes.
package process

import (
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// initIDs has nothing to prepare: fields are found by name when they are used.
//
//java:static java/lang/ProcessImpl.init()V
//java:static java/lang/ProcessHandleImpl.initNative()V
//java:static java/lang/ProcessHandleImpl$Info.initIDs()V
func initIDs() {}

// environ returns names and values in turn. The library lets the first of two entries with
// one name win, and the host the last.
//
//java:static java/lang/ProcessEnvironment.environ()[[B
func environ(t *vm.Thread) (heap.Ref, error) {
	var parts []string
	for _, entry := range slices.Backward(t.VM().Host().Environ()) {
		if name, value, ok := strings.Cut(entry, "="); ok {
			parts = append(parts, name, value)
		}
	}
	return posix.NewArray(t, "[B", parts, posix.NewBytes)
}
