package adapter

import (
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// Record is a record class, of which its adapters must be nestmates.
type Record struct {
	Class      string
	Components []Component
}

// Component is a field of a record.
type Component struct{ Name, Descriptor string }

func (r Record) begin(moreParameters, result string) *body {
	return begin(r.Class+"$$Record", "(L"+r.Class+";"+moreParameters+")"+result)
}

func (r Record) read(b *body, instance variable, c Component) {
	b.load(instance)
	b.getField(r.Class, c.Name, c.Descriptor)
}

// wrapperOf returns the class whose static methods compare and hash a type, and their parameter.
func wrapperOf(descriptor string) (class, parameter string) {
	switch descriptor {
	case "Z":
		return "java/lang/Boolean", "Z"
	case "J":
		return "java/lang/Long", "J"
	case "F":
		return "java/lang/Float", "F"
	case "D":
		return "java/lang/Double", "D"
	case "B", "C", "S", "I":
		return "java/lang/Integer", "I"
	}
	return "java/util/Objects", object
}

// Equals returns the adapter of Record.equals. Like the library's, it compares the last component first.
func (r Record) Equals() []byte {
	b := r.begin(object, "Z")
	this, other := b.parameters[0], b.parameters[1]
	b.load(this, other)
	b.returnUnless(cf.OpIfAcmpne, cf.OpIconst1)
	b.load(other)
	b.emitWith(cf.OpInstanceof, int(b.file.Class(r.Class)))
	b.returnUnless(cf.OpIfne, cf.OpIconst0)
	b.load(other)
	b.emitWith(cf.OpCheckcast, int(b.file.Class(r.Class)))
	other = b.keep(this.descriptor)
	for _, c := range slices.Backward(r.Components) {
		r.read(b, this, c)
		r.read(b, other, c)
		switch class, parameter := wrapperOf(c.Descriptor); parameter {
		case "Z", "I":
			b.returnUnless(cf.OpIfIcmpeq, cf.OpIconst0)
		case "J":
			b.emit(cf.OpLcmp)
			b.returnUnless(cf.OpIfeq, cf.OpIconst0)
		case object:
			b.call(cf.OpInvokestatic, class, "equals", "("+object+object+")Z")
			b.returnUnless(cf.OpIfne, cf.OpIconst0)
		default:
			b.call(cf.OpInvokestatic, class, "compare", "("+parameter+parameter+")I")
			b.returnUnless(cf.OpIfeq, cf.OpIconst0)
		}
	}
	b.emit(cf.OpIconst1, cf.OpIreturn)
	return b.finish()
}

// HashCode returns the adapter of Record.hashCode.
func (r Record) HashCode() []byte {
	b := r.begin("", "I")
	b.emit(cf.OpIconst0)
	for _, c := range r.Components {
		b.emitWith(cf.OpSipush, 31)
		b.emit(cf.OpImul)
		r.read(b, b.parameters[0], c)
		class, parameter := wrapperOf(c.Descriptor)
		b.call(cf.OpInvokestatic, class, "hashCode", "("+parameter+")I")
		b.emit(cf.OpIadd)
	}
	b.emit(cf.OpIreturn)
	return b.finish()
}

// Shape returns the [ConcatShape] of the components.
func (r Record) Shape() string {
	types := make([]string, len(r.Components))
	for i, c := range r.Components {
		types[i] = c.Descriptor
	}
	return ConcatShape(types)
}

// ToString returns the adapter of Record.toString, which passes the components and its appendix
// to the class that concatenates their shape.
func (r Record) ToString(concat string) []byte {
	b := r.begin("L"+Pieces+";", text)
	for _, c := range r.Components {
		r.read(b, b.parameters[0], c)
		b.declare(c.Descriptor) // makes room on the stack
	}
	b.load(b.parameters[1])
	b.call(cf.OpInvokestatic, concat, Method, r.Shape())
	b.emit(cf.OpAreturn)
	return b.finish()
}

// RecordPieces returns the text around the components of a record, with its simple name and theirs.
func RecordPieces(simpleName string, names []string) []string {
	pieces := []string{simpleName + "["}
	for i, name := range names {
		if i > 0 {
			pieces[i] = ", "
		}
		pieces[i] += name + "="
		pieces = append(pieces, "")
	}
	pieces[len(names)] += "]"
	return pieces
}
