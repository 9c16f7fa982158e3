// Package optimiser compiles hot methods into speculative machine code.
//
// Package parse builds a graph (package ir) from bytecode and profiles, simplifying through
// package fold. Package passes improves it, regalloc places its values, and codegen emits it. All
// that they assume of the VM goes through package facts, and ends up in the code's tables.
package optimiser

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/codegen"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/fold"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/parse"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/passes"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
	"github.com/cortadovm/cortado/internal/compiler/stubs"
)

// NoOSR is the OSR entry of a compilation that starts at the top of its method.
const NoOSR = parse.NoOSR

// ErrBug marks a failure that is the optimiser's own fault.
var ErrBug = errors.New("a bug in the optimiser")

// Request says what to compile, and how.
type Request struct {
	parse.Request
	// Check verifies the graph after each pass.
	Check bool
	// Dump, if set, is given the decisions about inlining, the graph after each pass, and the code.
	Dump io.Writer
}

// Compiler compiles one method at a time, and reuses its memory for the next.
type Compiler struct {
	recorder  *facts.Recorder
	f         ir.Func
	folder    fold.Folder
	parser    *parse.Parser
	pipeline  passes.Pipeline
	allocator regalloc.Allocator
	generator *codegen.Generator
}

// New returns a compiler that has an assembler and a recorder to itself.
func New(assembler asm.Assembler, table *stubs.Table, recorder *facts.Recorder) *Compiler {
	c := &Compiler{recorder: recorder, generator: codegen.New(assembler, table, recorder)}
	c.parser = parse.New(&c.folder, recorder, assembler)
	c.pipeline = passes.Pipeline{Target: assembler, Classes: recorder, Folder: &c.folder}
	return c
}

// Forget drops what the compiler keeps about methods, some of which have been unloaded.
func (c *Compiler) Forget() { c.parser.Forget() }

// Bytes returns how much bytecode the last compilation parsed, inlined methods included.
func (c *Compiler) Bytes() int { return c.parser.Bytes }

// Compile returns a method's code, which is good until the next call, and may be run only while
// the facts in its table hold. An error that the recorder's runtime panics with is returned as it is.
func (c *Compiler) Compile(request Request) (draft *code.Draft, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case parse.Refusal, codegen.Failure, facts.Interruption:
			err = failure.(error)
		default:
			err = fmt.Errorf("%w: %s: %v\n%s", ErrBug, request.Method, failure, debug.Stack())
		}
	}()
	c.observe(&request)
	c.recorder.Begin(request.Method)
	c.f.Reset()
	c.parser.Run(&c.f, request.Request)
	c.pipeline.Run(&c.f)
	g := c.generator
	c.allocator.Run(&c.f, &g.Regs)
	g.Run(&c.f, &c.allocator, request.OSR != NoOSR)

	draft = &code.Draft{
		Kind: code.Optimised, Method: request.Method.Self, FrameSize: uint32(g.FrameSize),
		Code: g.Link(abi.CodeStart), Place: func(at abi.Offset) { g.Link(at) },
	}
	draft.Tables[code.PointTable] = code.TableBytes(g.Points)
	draft.Tables[code.StreamTable] = g.Stream.Bytes
	draft.Tables[code.FactTable] = code.TableBytes(c.recorder.Facts())
	if request.OSR != NoOSR {
		draft.Tables[code.OSRTable] = code.OSR{BCI: request.OSR, Stack: uintptr(g.StackNeeded), Slots: c.parser.OSRSlots}.Table()
	}
	if request.Dump != nil {
		c.dumpCode(request.Dump, draft)
	}
	return draft, nil
}

// observe sets up the checks and the printing that a request asks for.
func (c *Compiler) observe(request *Request) {
	out := request.Dump
	c.pipeline.After, c.generator.Trace = nil, nil
	if out != nil {
		_, _ = fmt.Fprintf(out, "=== %s, entered at %d\n", request.Method, max(request.OSR, 0))
		request.Log = func(depth int, callee *facts.Method, objection string) {
			_, _ = fmt.Fprintf(out, "%s%s %s\n", strings.Repeat("  ", depth), callee, objection)
		}
		c.generator.Trace = func(position int, step *regalloc.Step) { _, _ = fmt.Fprintf(out, "%5x %s\n", position, step) }
	}
	if out == nil && !request.Check {
		return
	}
	c.pipeline.After = func(pass string) {
		if out != nil {
			_, _ = fmt.Fprintf(out, "--- after %s\n%s", pass, &c.f)
		}
		if err := c.f.Check(); err != nil {
			panic(fmt.Sprintf("after %s: %v", pass, err))
		}
	}
}

func (c *Compiler) dumpCode(out io.Writer, draft *code.Draft) {
	_, _ = fmt.Fprintln(out, "--- facts")
	for i, fact := range c.recorder.Facts() {
		_, _ = fmt.Fprintf(out, "%d: %s\n", i, fact)
	}
	_, _ = fmt.Fprintf(out, "--- code\n%x\n", draft.Code)
}
