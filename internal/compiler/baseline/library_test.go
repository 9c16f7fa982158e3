package baseline_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/baseline"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// methodsOf returns the methods with code in those classes of java.base whose names have a prefix.
func methodsOf(m *machinetest.Machine, prefix string) (methods []*methodarea.Method) {
	for resource := range m.Image().Resources() {
		if !resource.IsClass() || resource.Module() != "java.base" {
			continue
		}
		if name := strings.TrimSuffix(resource.Name(), ".class"); name != "module-info" && strings.HasPrefix(name, prefix) {
			declared := m.Class(name).Methods()
			for i := range declared {
				if declared[i].HasCode() {
					methods = append(methods, &declared[i])
				}
			}
		}
	}
	return methods
}

func TestTablesDescribeTheCode(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	compiler := baseline.New(m.CPU.NewAssembler(), m.Stubs, m.Library())
	methods := methodsOf(m, "java/lang/")
	if len(methods) < 5000 {
		t.Fatalf("found only %d methods", len(methods))
	}
	for _, method := range methods {
		pool, body := method.Class().Pool(), method.Code()
		for _, variant := range []baseline.Variant{baseline.Ordinary, baseline.Resumable} {
			if got, want := compiler.Begin(method), profile.Size(&pool, body.Bytecode); got != want {
				t.Fatalf("%v: the profile has %d bytes, want %d", method, got, want)
			}
			checkTables(t, method, m.Install(compiler.Compile(abi.CellsStart, variant)))
		}
	}
}

func checkTables(t *testing.T, method *methodarea.Method, blob *code.Blob) {
	body, sites := method.Code(), code.Table[code.Site](blob, code.SiteTable)
	if !slices.IsSortedFunc(sites, func(a, b code.Site) int { return cmp.Compare(a.PC, b.PC) }) || sites[len(sites)-1].PC >= blob.CodeSize {
		t.Fatalf("%v: the sites are out of order or outside the code", method)
	}
	for i := range body.Handlers.Len() {
		if target := body.Handlers.At(i).Target; blob.EntryAt(target, code.EntryHandler) == 0 {
			t.Fatalf("%v: no entry for the handler at %d", method, target)
		}
	}
	for bci := 0; blob.Kind == code.Resumable && bci < len(body.Bytecode); bci += classfile.LengthAt(body.Bytecode, bci) {
		if blob.EntryAt(bci, code.EntryBefore) == 0 {
			t.Fatalf("%v: no entry at %d", method, bci)
		}
		if classfile.Opcode(body.Bytecode[bci]).Has(classfile.FlagInvokes) {
			if site := blob.SiteAt(blob.EntryAt(bci, code.EntryAfterCall)); site == nil || int(site.BCI) != bci || site.Virtual != 0 {
				t.Fatalf("%v: the call at %d returns to site %+v", method, bci, site)
			}
		}
	}
}

func TestCompilingAllocatesNothing(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	compiler := baseline.New(m.CPU.NewAssembler(), m.Stubs, m.Library())
	methods := methodsOf(m, "java/util/regex/")
	if allocations := testing.AllocsPerRun(1, func() {
		for _, method := range methods {
			compiler.Begin(method)
			compiler.Compile(abi.CellsStart, baseline.Ordinary)
		}
	}); allocations != 0 {
		t.Errorf("%v allocations for %d methods", allocations, len(methods))
	}
}

// BenchmarkJavaBase reports megabytes of bytecode a second.
func BenchmarkJavaBase(b *testing.B) {
	m := machinetest.New(b, host.Detect())
	compiler := baseline.New(m.CPU.NewAssembler(), m.Stubs, m.Library())
	methods := methodsOf(m, "")
	var bytecode, machineCode, tables int
	for b.Loop() {
		bytecode, machineCode, tables = 0, 0, 0
		for _, method := range methods {
			compiler.Begin(method)
			draft := compiler.Compile(abi.CellsStart, baseline.Ordinary)
			bytecode += len(method.Code().Bytecode)
			machineCode += len(draft.Code)
			tables += len(draft.Tables[code.SiteTable]) + len(draft.Tables[code.EntryTable])
		}
	}
	b.SetBytes(int64(bytecode))
	b.ReportMetric(float64(machineCode)/float64(bytecode), "code-bytes/byte")
	b.ReportMetric(float64(tables)/float64(bytecode), "table-bytes/byte")
}
