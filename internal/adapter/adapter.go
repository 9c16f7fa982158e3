// Package adapter writes the small classes that the commonest call sites are bound to, in place
// of a chain of method handles. Each has one static method, [Method], which takes the site's
// arguments and then, if it needs one, an appendix.
//
// The classes have no stack map frames: they are not verified.
package adapter

import (
	"strings"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/writer"
)

// Method is the name of each adapter's method.
const Method = "call"

const (
	object = "Ljava/lang/Object;"
	text   = "Ljava/lang/String;"
)

// body is an adapter being written.
type body struct {
	file       *writer.File
	descriptor string
	code       []byte
	parameters []variable
	locals     int
}

// variable is a local variable.
type variable struct {
	descriptor string
	slot       int
}

func begin(name, descriptor string) *body {
	const java11 = 55 // for nestmates
	b := &body{file: writer.New(java11, name, "java/lang/Object"), descriptor: descriptor}
	b.file.Access |= cf.AccFinal | cf.AccSynthetic
	for parameter := range cf.Params(descriptor) {
		b.parameters = append(b.parameters, b.declare(parameter))
	}
	return b
}

func (b *body) finish() []byte {
	const workingSlots = 8 // beyond copies of the locals
	b.file.Method(cf.AccPublic|cf.AccStatic, Method, b.descriptor, b.file.CodeAttribute(b.locals+workingSlots, b.locals, b.code))
	return b.file.Bytes()
}

func (b *body) declare(descriptor string) variable {
	v := variable{descriptor, b.locals}
	b.locals += cf.KindOf(descriptor).Slots()
	return v
}

func (b *body) emit(ops ...cf.Opcode) {
	for _, op := range ops {
		b.code = append(b.code, byte(op))
	}
}

func (b *body) emitWith(op cf.Opcode, operand int) {
	b.code = append(append(b.code, byte(op)), writer.U2(operand)...)
}

// typed returns the form of an int instruction that is for a type.
func typed(op cf.Opcode, descriptor string) cf.Opcode {
	return op + cf.Opcode(strings.IndexByte("IJFDL", byte(cf.KindOf(descriptor).OnStack())))
}

func (b *body) local(op cf.Opcode, v variable) {
	if op = typed(op, v.descriptor); v.slot <= 0xff {
		b.code = append(b.code, byte(op), byte(v.slot))
		return
	}
	b.emit(cf.OpWide)
	b.emitWith(op, v.slot)
}

func (b *body) load(variables ...variable) {
	for _, v := range variables {
		b.local(cf.OpIload, v)
	}
}

// keep stores the top of the stack in a new variable.
func (b *body) keep(descriptor string) variable {
	v := b.declare(descriptor)
	b.local(cf.OpIstore, v)
	return v
}

func (b *body) call(op cf.Opcode, class, name, descriptor string) {
	b.emitWith(op, int(b.file.Member(cf.TagMethodref, class, name, descriptor)))
}

func (b *body) getField(class, name, descriptor string) {
	b.emitWith(cf.OpGetfield, int(b.file.Member(cf.TagFieldref, class, name, descriptor)))
}

// returnUnless returns a boolean constant unless a branch instruction would jump.
func (b *body) returnUnless(branch, constant cf.Opcode) {
	const pastTheReturn = 5
	b.emitWith(branch, pastTheReturn)
	b.emit(constant, cf.OpIreturn)
}

func parametersOf(descriptor string) string {
	return descriptor[1 : len(descriptor)-len(cf.Result(descriptor))-1]
}

// Factory returns an adapter that makes an instance of a class, which it must be a nestmate of.
func Factory(name, class, constructor string) []byte {
	b := begin(name, "("+parametersOf(constructor)+")"+object)
	b.emitWith(cf.OpNew, int(b.file.Class(class)))
	b.emit(cf.OpDup)
	b.load(b.parameters...)
	b.call(cf.OpInvokespecial, class, "<init>", constructor)
	b.emit(cf.OpAreturn)
	return b.finish()
}
