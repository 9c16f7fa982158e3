package classfile

import (
	"bytes"
	"slices"
)

// SameCode reports whether two verified methods, from different files, do the same and look the same
// in stack traces and messages. Their constants may be numbered differently. Code that calls a
// bootstrap method is the same as no other, since each copy has to call it.
func SameCode(aPool Pool, a Code, bPool Pool, b Code) bool {
	pools := poolPair{aPool, bPool}
	if len(a.Bytecode) != len(b.Bytecode) || a.Handlers.Len() != b.Handlers.Len() || !pools.sameInstructions(a.Bytecode, b.Bytecode) {
		return false
	}
	for i := range a.Handlers.Len() {
		x, y := a.Handlers.At(i), b.Handlers.At(i)
		if x.Start != y.Start || x.End != y.End || x.Target != y.Target || !pools.sameConstant(x.CatchType, y.CatchType) {
			return false
		}
	}
	return bytes.Equal(aPool.lineNumbers(a), bPool.lineNumbers(b)) &&
		slices.EqualFunc(slices.Collect(aPool.LocalVariables(a)), slices.Collect(bPool.LocalVariables(b)), func(x, y LocalVariable) bool {
			return x.Start == y.Start && x.End == y.End && x.Slot == y.Slot && pools.sameConstant(x.Name, y.Name)
		})
}

type poolPair struct{ a, b Pool }

func (p poolPair) sameInstructions(a, b []byte) bool {
	for bci, end := 0, 0; bci < len(a); bci = end {
		if a[bci] != b[bci] {
			return false
		}
		x := Decode(a, bci)
		end = bci + int(x.Length)
		switch x.Op.Info().Form {
		case FormPoolByte, FormPool, FormInterface, FormCallSite, FormMultiArray:
			if y := Decode(b, bci); x.Value() != y.Value() || !p.sameConstant(x.Index(), y.Index()) {
				return false
			}
		default:
			if !bytes.Equal(a[bci:end], b[bci:end]) {
				return false
			}
		}
	}
	return true
}

func (p poolPair) sameConstant(a, b Index) bool {
	switch tag := p.a.Tag(a); {
	case tag != p.b.Tag(b), tag == TagDynamic, tag == TagInvokeDynamic:
		return false
	case tag == TagNone:
		return true
	case tag <= TagDouble:
		return bytes.Equal(p.a.Literal(a), p.b.Literal(b))
	case tag == TagMethodHandle:
		x, _ := p.a.MethodHandle(a)
		if y, _ := p.b.MethodHandle(b); x != y {
			return false
		}
	}
	aFirst, aSecond := p.a.Operands(a)
	bFirst, bSecond := p.b.Operands(b)
	return p.sameConstant(aFirst, bFirst) && p.sameConstant(aSecond, bSecond)
}

// Literal returns the tag and the bytes of a Utf8 or numeric entry, and nil for any other index.
func (p Pool) Literal(i Index) []byte {
	tag := p.Tag(i)
	if tag == TagNone || tag > TagDouble {
		return nil
	}
	size := 1 + int(tags[tag].size)
	if tag == TagUtf8 {
		size += len(p.UTF8(i))
	}
	return p.Data()[p.Offsets()[i]:][:size]
}

func (p Pool) lineNumbers(code Code) (rows []byte) {
	for name, body := range p.Attributes(code.Attributes) {
		if name == AttrLineNumberTable {
			rows = append(rows, table(body, 4)...)
		}
	}
	return rows
}
