package classfile

import "iter"

// MaxCodeLength is the longest bytecode that a class file may hold.
const MaxCodeLength = 65535

// Code is a view of a Code attribute.
type Code struct {
	MaxStack, MaxLocals int
	Bytecode            []byte
	Handlers            HandlerTable
	Attributes          Attributes // 0 if there are none
}

// ReadCode returns the Code attribute whose body starts at data[offset].
func ReadCode(data []byte, offset uint32) Code {
	start := offset + 8
	end := start + u4(data, offset+4)
	attributes := end + 2 + 8*uint32(u2(data, end))
	code := Code{
		MaxStack:  int(u2(data, offset)),
		MaxLocals: int(u2(data, offset+2)),
		Bytecode:  data[start:end:end],
		Handlers:  data[end+2 : attributes],
	}
	if u2(data, attributes) != 0 {
		code.Attributes = Attributes(attributes)
	}
	return code
}

// Handler is a row of an exception table. It covers Start up to, but not including, End.
type Handler struct {
	Start, End, Target int
	CatchType          Index // a Class entry, or 0 to catch everything
}

// Covers reports whether the handler protects the instruction at bci.
func (h Handler) Covers(bci int) bool { return h.Start <= bci && bci < h.End }

// HandlerTable is a view of an exception table, in the order of search.
type HandlerTable []byte

// Len returns the number of handlers.
func (t HandlerTable) Len() int { return len(t) / 8 }

// At returns the i-th handler.
func (t HandlerTable) At(i int) Handler {
	row := t[8*i : 8*i+8]
	return Handler{int(u2(row, 0)), int(u2(row, 2)), int(u2(row, 4)), indexAt(row, 6)}
}

// LineAt returns the source line of the instruction at bci, or -1 if it is not known.
func (p Pool) LineAt(code Code, bci int) int {
	best, line := 0, -1
	for name, body := range p.Attributes(code.Attributes) {
		if name != AttrLineNumberTable {
			continue
		}
		for row := table(body, 4); len(row) >= 4; row = row[4:] {
			switch start := int(u2(row, 0)); {
			case start == bci:
				return int(u2(row, 2))
			case start < bci && start >= best:
				best, line = start, int(u2(row, 2))
			}
		}
	}
	return line
}

// LocalVariable is a row of a LocalVariableTable. It is in scope from Start up to End.
type LocalVariable struct {
	Start, End       int
	Name, Descriptor Index
	Slot             int
}

func localVariableAt(row []byte) LocalVariable {
	start := int(u2(row, 0))
	return LocalVariable{start, start + int(u2(row, 2)), indexAt(row, 4), indexAt(row, 6), int(u2(row, 8))}
}

// LocalVariables yields the variables that a method's debugging information names.
func (p Pool) LocalVariables(code Code) iter.Seq[LocalVariable] {
	return func(yield func(LocalVariable) bool) {
		for name, body := range p.Attributes(code.Attributes) {
			if name != AttrLocalVariableTable {
				continue
			}
			for row := table(body, 10); len(row) >= 10; row = row[10:] {
				if !yield(localVariableAt(row)) {
					return
				}
			}
		}
	}
}
