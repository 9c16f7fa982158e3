package classtest

import (
	"slices"
	"strconv"
	"strings"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/writer"
)

// Code assembles a Code attribute. Statements are separated by commas or line ends:
//
//	label:
//	iload 3
//	wide iinc 300 -2
//	ifeq label
//	ldc text
//	new java/lang/Object
//	getfield Point x I
//	tableswitch default 5 label5 label6
//	lookupswitch default 10 labelA 20 labelB
//	bytes 16 255
//	catch from to handler java/lang/Exception   (no class catches everything)
//	frame I J java/lang/String | null            (a stack map frame here: locals | stack)
//
// A frame's other types are F, D, top, this, and @label for what a new instruction made.
func (c *Class) Code(maxStack, maxLocals int, source string, attributes ...[]byte) []byte {
	a := assembler{class: c, labels: map[string]int{}}
	// The first pass only finds the labels.
	for range 2 {
		a.code, a.handlers, a.frames, a.lastFrame = nil, nil, nil, -1
		for statement := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == ',' || r == '\n' }) {
			a.statement(strings.Fields(statement))
		}
	}
	if a.frames != nil {
		attributes = append(attributes, c.Attribute(cf.AttrStackMapTable, writer.List(a.frames)))
	}
	return c.Attribute(cf.AttrCode, slices.Concat(U2(maxStack, maxLocals), writer.U4(len(a.code)), a.code, writer.List(a.handlers), writer.List(attributes)))
}

type assembler struct {
	class            *Class
	labels           map[string]int
	code             []byte
	handlers, frames [][]byte
	lastFrame        int
}

func number(word string) int {
	n, err := strconv.Atoi(word)
	if err != nil {
		panic(err)
	}
	return n
}

func opcode(name string) cf.Opcode {
	for op := range cf.OpJsrW + 1 {
		if op.String() == name {
			return op
		}
	}
	panic("classtest: no instruction is called " + name)
}

func (a *assembler) statement(words []string) {
	if len(words) == 0 {
		return
	}
	switch first, rest := words[0], words[1:]; {
	case strings.HasSuffix(first, ":"):
		a.labels[strings.TrimSuffix(first, ":")] = len(a.code)
		a.statement(rest)
	case first == "bytes":
		a.code = append(a.code, smallNumbers(rest)...)
	case first == "catch":
		caught := 0
		if len(rest) > 3 {
			caught = int(a.class.Class(rest[3]))
		}
		a.handlers = append(a.handlers, U2(a.labels[rest[0]], a.labels[rest[1]], a.labels[rest[2]], caught))
	case first == "frame":
		const fullFrame = 255
		bar := slices.Index(rest, "|")
		a.frames = append(a.frames, slices.Concat([]byte{fullFrame}, U2(len(a.code)-a.lastFrame-1), a.types(rest[:bar]), a.types(rest[bar+1:])))
		a.lastFrame = len(a.code)
	default:
		op := opcode(first)
		a.code = append(append(a.code, byte(op)), a.operands(op, rest)...)
	}
}

func smallNumbers(words []string) (b []byte) {
	for _, word := range words {
		b = append(b, byte(number(word)))
	}
	return b
}

func (a *assembler) types(words []string) []byte {
	const itemObject, itemUninitialised = 7, 8
	var items [][]byte
	for _, word := range words {
		if item := slices.Index([]string{"top", "I", "F", "D", "J", "null", "this"}, word); item >= 0 {
			items = append(items, []byte{byte(item)})
		} else if label, ok := strings.CutPrefix(word, "@"); ok {
			items = append(items, append([]byte{itemUninitialised}, U2(a.labels[label])...))
		} else {
			items = append(items, append([]byte{itemObject}, U2(a.class.Class(word))...))
		}
	}
	return writer.List(items)
}

func (a *assembler) offset(label string) int { return a.labels[label] - len(a.code) }

func (a *assembler) operands(op cf.Opcode, words []string) []byte {
	switch op.Info().Form {
	case cf.FormShort:
		return U2(number(words[0]))
	case cf.FormBranch:
		return U2(a.offset(words[0]))
	case cf.FormFarBranch:
		return writer.U4(a.offset(words[0]))
	case cf.FormWide:
		b := []byte{byte(opcode(words[0]))}
		for _, word := range words[1:] {
			b = append(b, U2(number(word))...)
		}
		return b
	case cf.FormPoolByte:
		return []byte{byte(a.class.Constant(cf.TagString, U2(a.class.UTF8(words[0]))))}
	case cf.FormPool:
		return U2(a.reference(op, words))
	case cf.FormInterface:
		return append(U2(a.reference(op, words)), byte(1+cf.ParamSlots(words[2])), 0)
	case cf.FormMultiArray:
		return append(U2(a.class.Class(words[0])), byte(number(words[1])))
	case cf.FormTableSwitch, cf.FormLookupSwitch:
		return a.switchOperands(op, words)
	}
	return smallNumbers(words)
}

func (a *assembler) reference(op cf.Opcode, words []string) cf.Index {
	tag := cf.TagFieldref
	switch {
	case len(words) == 1:
		return a.class.Class(words[0])
	case op == cf.OpInvokeinterface:
		tag = cf.TagInterfaceMethodref
	case op.Has(cf.FlagInvokes):
		tag = cf.TagMethodref
	}
	return a.class.Member(tag, words[0], words[1], words[2])
}

func (a *assembler) switchOperands(op cf.Opcode, words []string) []byte {
	b := append(make([]byte, -(len(a.code)+1)&3), writer.U4(a.offset(words[0]))...)
	if op == cf.OpTableswitch {
		low := number(words[1])
		b = slices.Concat(b, writer.U4(low), writer.U4(low+len(words)-3))
		for _, label := range words[2:] {
			b = append(b, writer.U4(a.offset(label))...)
		}
		return b
	}
	b = append(b, writer.U4(len(words)/2)...)
	for pair := range slices.Chunk(words[1:], 2) {
		b = slices.Concat(b, writer.U4(number(pair[0])), writer.U4(a.offset(pair[1])))
	}
	return b
}
