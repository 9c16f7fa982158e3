package intrinsics_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/intrinsics"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// routine calls one intrinsic. Its fallback only notes that it was reached.
type routine struct {
	*machinetest.Machine
	*rand.Rand
	t     testing.TB
	name  string
	cells abi.Offset
}

// newRoutine returns the routine for class.method(descriptor), or nil if this CPU has none.
func newRoutine(t testing.TB, m *machinetest.Machine, name string) *routine {
	t.Helper()
	class, member, _ := strings.Cut(name, ".")
	split := strings.IndexByte(member, '(')
	method := m.Class(class).DeclaredMethod(methodarea.Sign(member[:split], member[split:]))
	if !intrinsics.Exists(method, m.Assembler) {
		if m.HasVectors() {
			t.Fatalf("%s has no routine", name)
		}
		return nil
	}
	generator := intrinsics.New(m.CPU.NewAssembler(), m.Library())
	var peer *methodarea.Class
	if name := intrinsics.Peer(method); name != "" {
		peer = m.Class(name)
	}
	draft, err := generator.Generate(method, peer, func() (abi.Offset, error) { return m.Stubs.Native, nil })
	if err != nil {
		t.Fatal(err)
	}
	return &routine{m, rand.New(rand.NewPCG(3, 4)), t, name, m.Method(m.Install(draft).Entry())}
}

// repeat runs rounds of a test on a routine, for each CPU that has it.
func repeat(t *testing.T, name string, rounds int, round func(r *routine)) {
	t.Helper()
	machinetest.ForEachCPU(t, func(t *testing.T, m *machinetest.Machine) {
		if r := newRoutine(t, m, name); r != nil {
			for range rounds {
				round(r)
			}
		}
	})
}

// word passes an int or a Ref.
func word[T ~int | ~int32 | ~uint32](value T) uint64 { return uint64(uint32(value)) }

// call returns the routine's result, and false if it declined.
func (r *routine) call(args ...uint64) (result uint64, done bool) {
	r.t.Helper()
	done = true
	r.Serve = func() {
		done = false
		for i, arg := range args {
			if r.Block.Args[i] != arg || r.Block.Service != abi.ServiceNative {
				r.t.Fatalf("%s declined %v with service %d and %v", r.name, args, r.Block.Service, r.Block.Args[:len(args)])
			}
		}
	}
	return r.Run(r.cells, args...), done
}

func (r *routine) expect(want uint64, args ...uint64) {
	r.t.Helper()
	if got, done := r.call(args...); !done || got != want {
		r.t.Fatalf("%s%v: got %#x (done: %v), want %#x", r.name, args, got, done, want)
	}
}

func (r *routine) expectDone(want bool, args ...uint64) {
	r.t.Helper()
	if _, done := r.call(args...); done != want {
		r.t.Fatalf("%s%v: done is %v", r.name, args, done)
	}
}

// size favours the small, where the cases are.
func (r *routine) size() int { return r.IntN([...]int{4, 20, 70, 700}[r.IntN(4)]) }

// span returns a range of an array of length n, which is now and then out of bounds.
func (r *routine) span(n int) (first, count int, ok bool) {
	first = r.IntN(n + 1)
	count = r.IntN(n - first + 1)
	switch r.IntN(20) {
	case 0:
		return -1, count, false
	case 1:
		return first, n - first + 1, false
	case 2:
		return first, -1, false
	}
	return first, count, true
}

type integer interface {
	int8 | byte | uint16 | int16 | int32 | uint64
}

func random[T integer](r *routine, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(r.Uint64())
	}
	return values
}
