package glue

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/emit"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// ASCII without NUL has the same bytes in a String as in modified UTF-8.

func (f *inline) stringFunctions(add map[string]func()) {
	add["GetStringLength"] = func() {
		f.stringValue()
		f.Binary(asm.Shr, asm.W32, result, arg3, asm.R(arg5))
		f.leave()
	}
	add["GetStringUTFChars"] = func() {
		other := f.NewLabel()
		f.reportCopy(arg2, 1)
		f.asciiValue(other)
		f.Jump(f.returnCopy)
		f.Bind(other)
		f.returnEncoded()
	}
	add["GetStringUTFLength"] = func() {
		other := f.NewLabel()
		f.asciiValue(other)
		f.move(result, arg3)
		f.leave()
		f.otherwise(other)
	}
	add["NewStringUTF"] = f.newString
	for _, name := range []string{"ReleaseStringChars", "ReleaseStringUTFChars", "ReleaseStringCritical", "JNU_ReleaseStringPlatformChars"} {
		add[name] = func() {
			f.move(arg0, arg2)
			f.Const(result, uint64(f.libc.Free))
			f.JumpIndirect(asm.R(result))
		}
	}
}

// stringValue enters, and leaves the bytes of the jstring in arg1 at arg4, their count in arg3
// and the coder in arg5.
func (f *inline) stringValue() {
	f.enter()
	f.stringParts()
}

// stringParts is stringValue for a thread that is running.
func (f *inline) stringParts() {
	f.resolveObject(arg4, arg1)
	f.Load(asm.W8, arg5, f.Field(arg4, f.StringCoder))
	f.Load(asm.W32, arg4, f.Field(arg4, f.StringValue))
	f.Load(asm.W32, arg3, f.Field(arg4, abi.ArrayLength))
	f.LoadAddress(asm.W64, arg4, f.Field(arg4, abi.ArrayData))
}

// asciiValue is stringValue that jumps to other unless the string is plain ASCII.
func (f *inline) asciiValue(other asm.Label) {
	const ones, signs = 0x0101010101010101, 0x8080808080808080
	bytes, done := f.NewNearLabel(), f.NewNearLabel()
	f.stringValue()
	f.BranchIfNotZero(arg5, other)
	f.move(arg5, arg3)
	words := f.label()
	f.Branch(asm.Below, asm.W32, asm.R(arg5), asm.Imm(8), bytes)
	f.add(arg5, -8)
	// Subtracting one from a zero byte sets its sign.
	word := asm.M(asm.Indexed(arg4, arg5, 1, 0))
	f.Move(asm.W64, result, word)
	f.Binary(asm.Sub, asm.W64, result, result, f.constant(ones))
	f.Binary(asm.Or, asm.W64, result, result, word)
	f.Test(asm.W64, f.constant(signs), asm.R(result))
	f.JumpIf(asm.Zero, words)
	f.Jump(other)
	f.Bind(bytes)
	again := f.label()
	f.BranchIfZero(arg5, done)
	f.add(arg5, -1)
	f.Branch(asm.Greater, asm.W8, word, asm.Imm(0), again)
	f.Jump(other)
	f.Bind(done)
}

// returnEncoded follows stringValue, and returns the string as modified UTF-8 (JVMS 4.4.7) in memory from malloc.
func (f *inline) returnEncoded() {
	const in, end, out, unit, temp = arg4, arg3, arg1, arg2, arg5
	wide, done, failed := f.NewLabel(), f.NewLabel(), f.NewLabel()
	put := func(shift, mask, marks int32) {
		f.Binary(asm.Shr, asm.W32, temp, unit, asm.Imm(shift))
		f.Binary(asm.And, asm.W32, temp, temp, asm.Imm(mask))
		f.Binary(asm.Or, asm.W32, temp, temp, asm.Imm(marks))
		f.Store(asm.W8, asm.At(out, 0), asm.R(temp))
		f.add(out, 1)
	}
	encode := func(w asm.Width) {
		long, three, last := f.NewLabel(), f.NewLabel(), f.NewLabel()
		next := f.label()
		f.Branch(asm.AboveEqual, asm.W64, asm.R(in), asm.R(end), done)
		f.Load(w, unit, asm.At(in, 0))
		f.add(in, w.Bytes())
		f.LoadAddress(asm.W32, temp, asm.At(unit, -1))
		f.Branch(asm.AboveEqual, asm.W32, asm.R(temp), asm.Imm(0x7f), long)
		f.Store(asm.W8, asm.At(out, 0), asm.R(unit))
		f.add(out, 1)
		f.Jump(next)
		f.Bind(long)
		f.Branch(asm.AboveEqual, asm.W32, asm.R(unit), asm.Imm(0x800), three)
		put(6, 0x1f, 0xc0)
		f.Jump(last)
		f.Bind(three)
		put(12, 0x0f, 0xe0)
		put(6, 0x3f, 0x80)
		f.Bind(last)
		put(0, 0x3f, 0x80)
		f.Jump(next)
	}
	f.aroundLibc(arg1, arg3, func() {
		f.LoadAddress(asm.W64, arg0, asm.Indexed(arg3, arg3, 1, 1)) // no byte of a String takes more than two
		f.callAddress(f.libc.Malloc)
	})
	f.ifNull(asm.Equal, result, failed)
	f.loadBase()
	f.stringParts()
	f.move(out, result)
	f.Binary(asm.Add, asm.W64, end, end, asm.R(in))
	f.BranchIfNotZero(arg5, wide)
	encode(asm.W8)
	f.Bind(wide)
	encode(asm.W16)
	f.Bind(done)
	f.Store(asm.W8, asm.At(out, 0), asm.Imm(0))
	f.Bind(failed)
	f.leave()
}

func (f *inline) constant(word uint64) asm.Operand {
	return asm.M(f.Literal(region.Bytes([]uint64{word})))
}

// newString leaves text that is null, malformed or too large for the thread's buffer to Go.
func (f *inline) newString() {
	const text, size, object, out, temp = arg1, arg2, arg3, arg4, arg5
	notASCII, measured, wide, other := f.NewLabel(), f.NewLabel(), f.NewLabel(), f.NewLabel()
	allocate := func(coder asm.Width) {
		f.Binary(asm.Shl, asm.W64, size, size, asm.Imm(int32(coder)))
		f.Branch(asm.Above, asm.W64, asm.R(size), asm.Imm(vm.MaxArrayLength), other)
		f.enter()
		f.AllocateArray(out, f.arrayClass(classfile.Byte), asm.R(size), asm.Imm(0), temp, other)
		f.Allocate(object, emit.OffsetImm(f.String.Self), asm.Imm(int32(f.String.Size)), temp, other)
		f.Store(asm.W32, f.Field(object, f.StringValue), asm.R(out))
		f.Store(asm.W8, f.Field(object, f.StringCoder), asm.Imm(int32(coder)))
		f.LoadAddress(asm.W64, out, f.Field(out, abi.ArrayData))
	}
	finish := func() {
		f.move(result, object)
		f.Jump(f.returnLocal)
	}
	decode := func(w asm.Width) {
		const end = size
		allocate(w)
		f.Binary(asm.Add, asm.W64, end, size, asm.R(out))
		f.decodeUnits(text, temp, other, func(next asm.Label) {
			f.Store(w, asm.At(out, 0), asm.R(result))
			f.add(out, w.Bytes())
			f.Branch(asm.Below, asm.W64, asm.R(out), asm.R(end), next)
			finish()
		})
	}
	f.ifNull(asm.Equal, text, other)
	f.Move(asm.W64, size, asm.Imm(-1))
	scan := f.label()
	f.add(size, 1)
	f.Branch(asm.Greater, asm.W8, asm.M(asm.Indexed(text, size, 1, 0)), asm.Imm(0), scan)
	f.JumpIf(asm.Less, notASCII)
	allocate(asm.W8)
	f.aroundLibc(object, out, func() { f.memmove(out, text) })
	finish()

	const rest, allBits = arg4, arg3
	f.Bind(notASCII)
	f.LoadAddress(asm.W64, rest, asm.Indexed(text, size, 1, 0))
	f.Const(allBits, 0)
	f.decodeUnits(rest, temp, other, func(next asm.Label) {
		f.Binary(asm.Or, asm.W32, allBits, allBits, asm.R(result))
		f.add(size, 1)
		f.Branch(asm.NotEqual, asm.W8, asm.M(asm.At(rest, 0)), asm.Imm(0), next)
		f.Jump(measured)
	})
	f.Bind(measured)
	f.Branch(asm.Above, asm.W32, asm.R(allBits), asm.Imm(0xff), wide)
	decode(asm.W8)
	f.Bind(wide)
	decode(asm.W16)
	f.otherwise(other)
}

// decodeUnits emits a loop over modified UTF-8 (JVMS 4.4.7) that advances in. The body gets each
// code unit in result, and ends by jumping: to next, or out of the loop.
func (f *inline) decodeUnits(in, temp asm.Reg, malformed asm.Label, body func(next asm.Label)) {
	long, three, last := f.NewLabel(), f.NewLabel(), f.NewLabel()
	take := func(dst asm.Reg) {
		f.Load(asm.W8, dst, asm.At(in, 0))
		f.add(in, 1)
	}
	unmark := func(r asm.Reg, marks, limit int32, otherwise asm.Label) {
		f.Binary(asm.Xor, asm.W32, r, r, asm.Imm(marks))
		f.Branch(asm.AboveEqual, asm.W32, asm.R(r), asm.Imm(limit), otherwise)
	}
	takeSixBits := func() {
		take(temp)
		unmark(temp, 0x80, 0x40, malformed)
		f.Binary(asm.Shl, asm.W32, result, result, asm.Imm(6))
		f.Binary(asm.Or, asm.W32, result, result, asm.R(temp))
	}
	next := f.label()
	take(result)
	f.Branch(asm.AboveEqual, asm.W32, asm.R(result), asm.Imm(0x80), long)
	decoded := f.label()
	body(next)
	f.Bind(long)
	unmark(result, 0xc0, 0x20, three)
	f.Jump(last)
	f.Bind(three)
	unmark(result, 0xc0^0xe0, 0x10, malformed)
	takeSixBits()
	f.Bind(last)
	takeSixBits()
	f.Jump(decoded)
}
