package verify_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm/host"
	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/baseline"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/verify"
)

// Damage that still verifies gives code that no compiler writes: stray jumps, and nonsense that is never reached.
func TestWhatVerifiesCompiles(t *testing.T) {
	machine := machinetest.New(t, host.Detect())
	compiler := baseline.New(machine.CPU.NewAssembler(), machine.Stubs, machine.Library())
	r, l, compiled := rand.New(rand.NewPCG(*mutantSeed, 0)), newLoader(t), 0
	programs := *mutantCount / 4
	for i := range programs {
		data := finallyClass(r, 2)
		if i%2 == 0 {
			data = rules[r.IntN(len(rules))].class(versions[r.IntN(len(versions))])
		}
		for range 6 {
			file, err := cf.Parse(mutant(r, data), cf.Options{Name: "T"})
			if err != nil || l.verify(file) != nil {
				continue
			}
			data = file.Data
		}
		if l.verdict(data) != "ok" {
			continue
		}
		class := machine.Define(data)
		if err := class.InlineSubroutines(machine.Arena); err != nil {
			t.Fatal(err)
		}
		method := &class.Methods()[0]
		refs := verify.MapReferences(verify.Method{Pool: class.Pool(), Code: method.Code(), Descriptor: method.Descriptor(), Static: method.IsStatic()})
		compiler.Begin(method)
		blob := machine.Install(compiler.Compile(abi.CellsStart, baseline.Resumable))
		for bci := range method.Code().Bytecode {
			if refs.Reachable(bci) && blob.EntryAt(bci, code.EntryBefore) == 0 {
				t.Fatalf("no code for the instruction at %d of %x", bci, data)
			}
		}
		compiler.Begin(method)
		compiler.Compile(abi.CellsStart, baseline.Ordinary)
		compiled++
	}
	if compiled < programs/2 {
		t.Errorf("only %d of %d classes verified", compiled, programs)
	}
}
