package verify_test

import (
	"testing"

	"github.com/cortadovm/cortado/internal/verify"
)

func TestEveryClassOfTheImageVerifies(t *testing.T) {
	l := newLoader(t)
	for _, file := range l.imageClasses(t, "") {
		if err := l.verify(file); err != nil {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}

// javac's stack maps are an independent record of where references are, and of
// which locals are in scope.
func TestAnalysesAgreeWithStackMaps(t *testing.T) {
	frames := 0
	for _, file := range newLoader(t).imageClasses(t, "java.base") {
		for _, m := range methodsOf(file) {
			refs, live := verify.MapReferences(m), verify.LiveLocals(m.Code)
			for _, want := range verify.DeclaredFrames(m) {
				if !refs.Reachable(want.BCI) {
					continue
				}
				frames++
				got := refs.At(want.BCI)
				ok := got.Depth == len(want.Stack)
				for i, letter := range want.Stack {
					ok = ok && got.IsRef(m.Code.MaxLocals+i) == (letter == 'L')
				}
				for i := range m.Code.MaxLocals {
					if i < len(want.Locals) && want.Locals[i] != '-' {
						ok = ok && got.IsRef(i) == (want.Locals[i] == 'L')
					} else {
						ok = ok && !live.IsLive(want.BCI, i)
					}
				}
				if !ok {
					t.Fatalf("%s %s at %d: got %+v, want locals %s and stack %s", file.Name(), m.Descriptor, want.BCI, got, want.Locals, want.Stack)
				}
			}
		}
	}
	if frames < 10000 {
		t.Errorf("compared only %d frames", frames)
	}
}

// benchmarkMethods times a function over java.base, by the byte of bytecode.
func benchmarkMethods(b *testing.B, analyse func(verify.Method)) {
	var methods []verify.Method
	size := 0
	for _, file := range newLoader(b).imageClasses(b, "java.base") {
		for _, m := range methodsOf(file) {
			methods, size = append(methods, m), size+len(m.Code.Bytecode)
		}
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, m := range methods {
			analyse(m)
		}
	}
}

func BenchmarkMapReferences(b *testing.B) {
	benchmarkMethods(b, func(m verify.Method) { verify.MapReferences(m) })
}

func BenchmarkLiveLocals(b *testing.B) {
	benchmarkMethods(b, func(m verify.Method) { verify.LiveLocals(m.Code) })
}

func BenchmarkClass(b *testing.B) {
	l := newLoader(b)
	files, size := l.imageClasses(b, "java.base"), 0
	for _, file := range files {
		for _, m := range methodsOf(file) {
			size += len(m.Code.Bytecode)
		}
		if _, err := l.find(file.Name()); err != nil {
			b.Fatal(err)
		}
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, file := range files {
			if err := l.verify(file); err != nil {
				b.Fatal(err)
			}
		}
	}
}
