// Package intrinsics generates hand-made routines that stand in for methods of the JDK.
//
// A routine has the ordinary calling convention, so it serves as its method's entry for both
// tiers. It has no frame and never leaves for Go. It does only the common cases: for any
// other, such as one that throws, it declines, and jumps to the method's own native or
// bytecode with the arguments intact.
//
// Routines read up to a vector's length past the end of an array. The heap has no holes, so
// that is safe, and they never write there.
package intrinsics

import (
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Generator makes one routine at a time.
type Generator struct {
	*emit.Emitter
	library *abi.Library

	// Shorter names for the registers: parameters, temps and vectors.
	p               [abi.RegisterArgs]asm.Reg
	t               [4]asm.Reg
	v               []asm.Reg
	result, scratch asm.Reg

	method   *methodarea.Method
	peer     *methodarea.Class
	declined asm.Label
}

// builder emits a routine.
type builder func(*Generator)

// New returns a generator that has an assembler to itself.
func New(assembler asm.Assembler, library *abi.Library) *Generator {
	g := &Generator{Emitter: emit.New(assembler), library: library}
	g.p, g.t, g.result, g.scratch = g.Regs.Args, g.Regs.Temps, g.Regs.Result, g.Regs.Scratch
	for r := range g.Regs.Vector.All {
		g.v = append(g.v, r)
	}
	return g
}

// Exists reports whether a method has a routine on a target. Its bytecode then has no
// profile worth reading, and must not be optimised in the routine's place.
func Exists(method *methodarea.Method, target asm.Target) bool { return find(method, target) != nil }

func find(method *methodarea.Method, target asm.Target) builder {
	class := method.Class()
	if class.Name() == "java/util/concurrent/ForkJoinWorkerThread" && method.Name() == "hasKnownQueuedWork" {
		return (*Generator).hasQueuedWork
	}
	if !class.Trusted || !method.Traits.Has(methodarea.IntrinsicCandidate) && class.Name() != "java/util/Arrays" && class.Name() != "jdk/internal/misc/VM" {
		return nil
	}
	name, descriptor := method.Name(), method.Descriptor()
	switch class.Name() {
	case "jdk/internal/misc/Unsafe":
		return unsafeRoutine(name, target)
	case "java/lang/Math":
		return mathRoutine(name, target)
	case "java/lang/StrictMath":
		if name == "sqrt" { // the one whose instruction gives fdlibm's result
			return mathRoutine(name, target)
		}
		return nil
	case "java/util/zip/Adler32":
		if target.HasVectors() {
			return func(g *Generator) { g.adler(name == "updateBytes") }
		}
		return nil
	case "java/math/BigInteger":
		return bigIntegerRoutine(name)
	case "java/lang/Float", "java/lang/Double":
		if method.IsNative() { // the conversions to and from raw bits
			return (*Generator).returnFirst
		}
		return nil
	}
	if method.IsNative() {
		return objectRoutine(class.Name(), name)
	}
	if rest, found := strings.CutPrefix(class.Name(), cipherPackage); found && target.HasCiphers() {
		return cipherRoutine(rest, name)
	}
	if strings.HasPrefix(class.Name(), "java/util/Base64$") && target.HasCiphers() {
		return base64Routine(name)
	}
	if target.HasVectors() {
		return vectorRoutine(class.Name(), name, descriptor)
	}
	return nil
}

// Generate returns the routine of a method for which one [Exists], given the class that [Peer]
// names. If the routine can decline, it asks for the entry of the method's native or bytecode.
// The draft is good until the next.
func (g *Generator) Generate(method *methodarea.Method, peer *methodarea.Class, original func() (abi.Offset, error)) (*code.Draft, error) {
	g.Reset()
	g.method, g.peer, g.declined = method, peer, 0
	find(method, g.Assembler)(g)
	if g.declined != 0 {
		fallback, err := original()
		if err != nil {
			return nil, err
		}
		g.Bind(g.declined)
		g.Move(asm.W32, g.result, emit.OffsetImm(method.Cells))
		g.JumpOffset(fallback)
	}
	g.Finish()
	return &code.Draft{
		Kind: code.Routine, Method: method.Self,
		Code: g.Link(abi.CodeStart), Place: func(at abi.Offset) { g.Link(at) },
	}, nil
}

// decline returns the label that hands the call on. The parameters must be unchanged.
func (g *Generator) decline() asm.Label {
	if g.declined == 0 {
		g.declined = g.NewLabel()
	}
	return g.declined
}

func (g *Generator) declineNull(objects ...asm.Reg) {
	for _, object := range objects {
		g.BranchIfZero(object, g.decline())
	}
}

// here returns a label bound at the current position.
func (g *Generator) here() asm.Label {
	label := g.NewLabel()
	g.Bind(label)
	return label
}

func (g *Generator) returnInt(value asm.Operand) {
	g.Move(asm.W32, g.result, value)
	g.Return()
}

func (g *Generator) returnFirst() {
	g.Move(asm.W64, g.result, asm.R(g.p[0]))
	g.Return()
}

// add adds a constant to a 64-bit register.
func (g *Generator) add(r asm.Reg, n int32) { g.Binary(asm.Add, asm.W64, r, r, asm.Imm(n)) }

// compare jumps on a comparison of a 64-bit register.
func (g *Generator) compare(r asm.Reg, cond asm.Cond, with asm.Operand, target asm.Label) {
	g.Branch(cond, asm.W64, asm.R(r), with, target)
}

func (g *Generator) length(array asm.Reg) asm.Operand { return asm.M(g.Field(array, abi.ArrayLength)) }

// element returns the address of an element of a width, given where the elements start.
func element(start, index asm.Reg, w asm.Width) asm.Mem {
	return asm.Indexed(start, index, uint8(w.Bytes()), 0)
}

// loadElements points dst at an array's first element. dst may be array.
func (g *Generator) loadElements(dst, array asm.Reg) {
	g.LoadAddress(asm.W64, dst, g.Field(array, abi.ArrayData))
}

// pointAt turns an array's register into the address of an element.
func (g *Generator) pointAt(array, index asm.Reg, w asm.Width) {
	g.loadElements(array, array)
	g.LoadAddress(asm.W64, array, element(array, index, w))
}

// checkRange declines unless an array is not null and has count elements from first on.
// Each takes 1<<spread of the array's own: a char in a byte[] has a spread of one. It
// destroys the scratch registers.
func (g *Generator) checkRange(array, first, count asm.Reg, spread asm.Width) {
	// Taken without their signs, negative numbers are too large.
	end, length := g.result, g.scratch
	g.declineNull(array)
	g.Binary(asm.Add, asm.W64, end, first, asm.R(count))
	if spread != 0 {
		g.Binary(asm.Shl, asm.W64, end, end, asm.Imm(int32(spread)))
	}
	g.Move(asm.W32, length, g.length(array))
	g.compare(end, asm.Above, asm.R(length), g.decline())
}

// checkSpan is checkRange for the elements from first up to end, and leaves their count.
func (g *Generator) checkSpan(count, array, first, end asm.Reg, spread asm.Width) {
	g.Binary(asm.Sub, asm.W32, count, end, asm.R(first))
	g.checkRange(array, first, count, spread)
}
