package adapter

import (
	"slices"
	"strings"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

const (
	helper = "java/lang/StringConcatHelper"
	// Pieces is the class of a concatenation's appendix. It is constructed from the constant
	// strings before, between and after the arguments.
	Pieces = helper + "$Concat1"
	// MostConcatSlots is the limit that StringConcatFactory puts on arguments.
	MostConcatSlots = 200
)

// ConcatShape returns the descriptor of the adapter that serves for arguments of some types.
func ConcatShape(types []string) string {
	shape := []byte{'('}
	for _, descriptor := range types {
		switch kind := cf.KindOf(descriptor); kind {
		case cf.Reference:
			shape = append(shape, object...)
		case 'B', 'S':
			shape = append(shape, 'I')
		default:
			shape = append(shape, byte(kind))
		}
	}
	return string(shape) + "L" + Pieces + ";)" + text
}

// Concat returns the adapter of a shape, which must be defined in java.lang. It measures the
// result, and fills it from the end.
func Concat(shape string) []byte {
	b := begin("java/lang/String$$Concat", shape)
	last := len(b.parameters) - 1
	arguments, pieces := slices.Clone(b.parameters[:last]), b.parameters[last]
	for i, argument := range arguments {
		if strings.Contains("LFD", argument.descriptor[:1]) {
			b.load(argument)
			b.call(cf.OpInvokestatic, helper, "stringOf", "("+argument.descriptor+")"+text)
			arguments[i] = b.keep(text)
		}
	}
	piece := func(i int) {
		b.load(pieces)
		b.getField(Pieces, "constants", "["+text)
		b.emitWith(cf.OpSipush, i)
		b.emit(cf.OpAaload)
	}
	// The helper's position is a long, with the coder above the index.
	b.load(pieces)
	b.getField(Pieces, "coder", "B")
	b.emit(cf.OpI2l)
	b.emitWith(cf.OpSipush, 32)
	b.emit(cf.OpLshl)
	b.load(pieces)
	b.getField(Pieces, "length", "I")
	b.emit(cf.OpI2l, cf.OpLor)
	for _, argument := range arguments {
		b.load(argument)
		b.call(cf.OpInvokestatic, helper, "mix", "(J"+argument.descriptor+")J")
	}
	piece(last)
	suffix := b.keep(text)
	b.load(suffix)
	b.call(cf.OpInvokevirtual, "java/lang/String", "length", "()I")
	b.emit(cf.OpI2l, cf.OpLsub)
	position := b.keep("J")
	b.load(suffix, position)
	b.call(cf.OpInvokestatic, helper, "newArrayWithSuffix", "("+text+"J)[B")
	buffer := b.keep("[B")
	b.load(buffer, position)
	for i, argument := range slices.Backward(arguments) {
		b.load(buffer, argument)
		piece(i)
		b.call(cf.OpInvokestatic, helper, "prepend", "(J[B"+argument.descriptor+text+")J")
	}
	b.call(cf.OpInvokestatic, helper, "newString", "([BJ)"+text)
	b.emit(cf.OpAreturn)
	return b.finish()
}

// SplitRecipe returns the pieces of a recipe of makeConcatWithConstants, all in modified UTF-8.
// It reports false unless the recipe uses up the arguments and the constants.
func SplitRecipe(recipe string, arguments int, constants []string) ([]string, bool) {
	const argumentTag, constantTag = "\x01", "\x02"
	pieces := strings.Split(recipe, argumentTag)
	if len(pieces) != arguments+1 || strings.Count(recipe, constantTag) != len(constants) {
		return nil, false
	}
	for i, piece := range pieces {
		parts := strings.Split(piece, constantTag)
		for k := 1; k < len(parts); k++ {
			parts[k], constants = constants[0]+parts[k], constants[1:]
		}
		pieces[i] = strings.Join(parts, "")
	}
	return pieces, true
}
