package intrinsics

import (
	"strings"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
)

// The lanes of the two encodings that a String's byte[] can have.
const (
	latin1 = asm.I8
	utf16  = asm.I16
)

// vectorRoutine finds the loops over arrays and strings.
func vectorRoutine(class, name, descriptor string) builder {
	// A char[] counts in chars, and a byte[] that holds chars has two elements for each.
	spread := asm.W16
	if strings.Contains(descriptor, "[C") {
		spread = 0
	}
	search := func(text, sought asm.Lane) builder {
		return func(g *Generator) { g.indexOf(text, sought, descriptor == "([B[B)I") }
	}
	switch class + "." + name {
	case "java/lang/StringLatin1.equals":
		return (*Generator).equals
	case "java/lang/StringLatin1.compareTo":
		return compareTo(latin1, latin1)
	case "java/lang/StringLatin1.compareToUTF16":
		return compareTo(latin1, utf16)
	case "java/lang/StringUTF16.compareTo":
		return compareTo(utf16, utf16)
	case "java/lang/StringUTF16.compareToLatin1":
		return compareTo(utf16, latin1)
	case "java/lang/StringLatin1.indexOf":
		return search(latin1, latin1)
	case "java/lang/StringUTF16.indexOf":
		return search(utf16, utf16)
	case "java/lang/StringUTF16.indexOfLatin1":
		return search(utf16, latin1)
	case "java/lang/StringLatin1.indexOfChar":
		return func(g *Generator) { g.indexOfChar(latin1) }
	case "java/lang/StringUTF16.indexOfChar":
		return func(g *Generator) { g.indexOfChar(utf16) }
	case "java/lang/StringLatin1.inflate":
		return func(g *Generator) { g.inflate(spread) }
	case "java/lang/StringUTF16.compress", "java/lang/StringCoding.implEncodeISOArray", "sun/nio/cs/ISO_8859_1$Encoder.implEncodeISOArray":
		return func(g *Generator) { g.compress(spread, 0xFF) }
	case "java/lang/StringCoding.implEncodeAsciiArray":
		return func(g *Generator) { g.compress(spread, 0x7F) }
	case "java/lang/StringCoding.countPositives":
		return (*Generator).countPositives
	case "java/lang/StringUTF16.getChars":
		return (*Generator).getChars
	case "jdk/internal/util/ArraysSupport.vectorizedMismatch":
		return (*Generator).vectorizedMismatch
	case "jdk/internal/util/ArraysSupport.vectorizedHashCode":
		return (*Generator).vectorizedHashCode
	case "java/util/DualPivotQuicksort.sort":
		return (*Generator).sortShort
	case "java/util/Arrays.fill":
		if kind := classfile.KindOf(descriptor[2:]); kind != classfile.Reference {
			return func(g *Generator) { g.fill(emit.StoredWidth(kind)) }
		}
	}
	return nil
}

// lanesOf returns how many lanes the widest vector has.
func (g *Generator) lanesOf(lane asm.Lane) int32 { return 1 << (g.VectorWidth() - lane.Width()) }

// vectorAt returns a vector of elements as an operand, widening them into spare if need be.
func (g *Generator) vectorAt(lane, stored asm.Lane, at asm.Mem, spare asm.Reg) asm.Operand {
	if lane == stored {
		return asm.M(at)
	}
	g.Widen(lane, stored, false, g.VectorWidth(), spare, asm.M(at))
	return asm.R(spare)
}

// scan finds the first index, from that in index up to end, for which test sets the sign of a
// lane in the vector that it returns; with inverted, clears it. It falls through if there is
// one. test must set all of a lane's bytes alike. scan destroys Scratch.
func (g *Generator) scan(lane asm.Lane, index, end asm.Reg, inverted bool, none asm.Label, test func() asm.Reg) {
	signs, found := g.scratch, g.NewNearLabel()
	again := g.here()
	g.ByteSigns(g.VectorWidth(), signs, test())
	if inverted {
		g.BinaryFlags(asm.Xor, asm.W32, signs, signs, asm.Imm(int32(uint64(1)<<g.VectorWidth().Bytes()-1)))
	} else {
		g.Compare(asm.W32, asm.R(signs), asm.Imm(0))
	}
	g.JumpIf(asm.NotZero, found)
	g.add(index, g.lanesOf(lane))
	g.compare(index, asm.Below, asm.R(end), again)
	g.Jump(none)
	g.Bind(found)
	g.firstLane(lane, signs, signs)
	g.Binary(asm.Add, asm.W64, index, index, asm.R(signs))
	g.compare(index, asm.AboveEqual, asm.R(end), none)
}

// firstLane turns byte signs, not all clear, into the number of the first lane with one set.
func (g *Generator) firstLane(lane asm.Lane, dst, signs asm.Reg) {
	g.Unary(asm.TrailingZeros, asm.W32, dst, signs)
	if lane != asm.I8 {
		g.Binary(asm.Shr, asm.W32, dst, dst, asm.Imm(int32(lane.Width())))
	}
}

// mismatch leaves in Result the first index below count at which two runs of elements differ.
func (g *Generator) mismatch(a asm.Reg, aLane asm.Lane, b asm.Reg, bLane asm.Lane, count asm.Reg, same asm.Label) {
	lane, index, w := max(aLane, bLane), g.result, g.VectorWidth()
	g.Const(index, 0)
	g.scan(lane, index, count, true, same, func() asm.Reg {
		g.Move(w, g.v[0], g.vectorAt(lane, aLane, element(a, index, aLane.Width()), g.v[0]))
		g.Vector(asm.LanesEqual, lane, w, g.v[0], g.v[0], g.vectorAt(lane, bLane, element(b, index, bLane.Width()), g.v[1]))
		return g.v[0]
	})
}

// finish returns an int from a routine that has used vectors.
func (g *Generator) finish(value asm.Operand) {
	g.EndVectors()
	g.returnInt(value)
}
