package linker

import (
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

func TestGoServesExactlyTheFunctionsThatAreHandedToIt(t *testing.T) {
	var cpu host.CPU
	_, shared := stubs.Generate(cpu.NewAssembler())
	target := vm.ForeignTarget{Assembler: cpu.NewAssembler(), Library: new(abi.Library), SlowPaths: &shared.Plain}
	table := glue.NewGenerator(new(glue.Process), target, 0).Table(glue.Layout{String: new(vm.Class), DirectBuffer: new(vm.Class)})
	for i, f := range functionTable() {
		if (f != nil) != table.NeedsGo[i] {
			t.Errorf("%s: generated code hands it over: %t, but Go has it: %t", glue.Functions()[i], table.NeedsGo[i], f != nil)
		}
	}
}
