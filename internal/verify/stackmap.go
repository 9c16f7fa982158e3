package verify

import (
	"encoding/binary"
	"slices"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// declaredFrame is an entry of a StackMapTable (JVMS 4.7.4).
type declaredFrame struct {
	frame
	bci int
}

// stackMapReader decodes StackMapTables, reusing its memory from one method to the next.
type stackMapReader struct {
	m      *machine
	rest   []byte
	frames []declaredFrame
	slots  []vtype // backs the frames, which share locals where they can
}

// The first frame_type of each form of entry.
const (
	sameFrame             = 0
	oneStackItemFrame     = 64
	reservedFrame         = 128
	oneStackItemFrameWide = 247
	chopFrame             = 248
	sameFrameWide         = 251
	fullFrame             = 255
)

// read returns the frames of the method that m has just started, in order of bci.
func (r *stackMapReader) read(m *machine) []declaredFrame {
	r.m, r.frames = m, r.frames[:0]
	r.rest, _ = m.Pool.Attribute(m.Code.Attributes, cf.AttrStackMapTable)
	if len(r.rest) == 0 {
		return nil
	}
	r.slots = append(r.slots[:0], m.locals...)
	f := declaredFrame{frame{locals: r.slots, thisPending: m.thisPending}, -1}
	count := r.u2()
	r.frames = slices.Grow(r.frames, min(count, len(r.rest)))
	for ; count > 0 && !m.failed(); count-- {
		f.bci += 1 + r.next(&f.frame)
		if len(f.locals) > m.Code.MaxLocals || len(f.stack) > m.Code.MaxStack {
			r.malformed("bad type array size")
		}
		if !m.isInstruction(f.bci) {
			m.reject("StackMapTable error: bad offset", "")
		}
		r.frames = append(r.frames, f)
	}
	if len(r.rest) != 0 {
		r.malformed("wrong attribute size")
	}
	return r.frames
}

// next turns f into the following frame, and returns its offset_delta.
func (r *stackMapReader) next(f *frame) int {
	f.stack = nil
	form := r.u1()
	switch {
	case form < oneStackItemFrame:
		return form - sameFrame
	case form < reservedFrame:
		f.stack = r.values(f, nil, 1)
		return form - oneStackItemFrame
	}
	delta := r.u2()
	switch {
	case form < oneStackItemFrameWide:
		r.malformed("reserved frame type")
	case form < chopFrame:
		f.stack = r.values(f, nil, 1)
	case form < sameFrameWide:
		r.chop(f, sameFrameWide-form)
	case form == sameFrameWide:
	case form < fullFrame:
		f.locals = r.values(f, f.locals, form-sameFrameWide)
	default:
		f.thisPending = false
		f.locals = r.values(f, nil, r.u2())
		f.stack = r.values(f, nil, r.u2())
	}
	return delta
}

func (r *stackMapReader) chop(f *frame, values int) {
	n := len(f.locals)
	for range values {
		if n > 0 && f.locals[n-1].isHigh() {
			n--
		}
		n--
	}
	if n < 0 {
		r.malformed("bad chop")
		return
	}
	f.locals = f.locals[:n]
	f.thisPending = slices.Contains(f.locals, uninitialisedThis)
	r.m.spend(n)
}

// values returns the slots of prefix followed by those of count values of frame f.
func (r *stackMapReader) values(f *frame, prefix []vtype, count int) []vtype {
	first := len(r.slots)
	r.slots = append(r.slots, prefix...)
	for ; count > 0 && !r.m.failed(); count-- {
		t := r.value()
		r.slots = appendValue(r.slots, t)
		f.thisPending = f.thisPending || t == uninitialisedThis
	}
	r.m.keep(len(r.slots) - first)
	return r.slots[first:]
}

// value reads a verification_type_info.
func (r *stackMapReader) value() vtype {
	const itemObject, itemUninitialised = 7, 8
	m := r.m
	switch item := r.u1(); {
	case item < itemObject:
		return [...]vtype{top, intType, floatType, doubleType, longType, null, uninitialisedThis}[item]
	case item == itemObject:
		if class := cf.Index(r.u2()); m.Pool.Tag(class) == cf.TagClass {
			return m.types.classAt(class)
		}
		r.malformed("bad class index")
	case item == itemUninitialised:
		if bci := r.u2(); m.isInstruction(bci) && cf.Opcode(m.Code.Bytecode[bci]) == cf.OpNew {
			return tagged(tagUninitialised, bci)
		}
		r.malformed("bad offset for Uninitialized")
	default:
		r.malformed("bad verification type")
	}
	return top
}

func (r *stackMapReader) u1() int { return int(r.take(1)[0]) }
func (r *stackMapReader) u2() int { return int(binary.BigEndian.Uint16(r.take(2))) }

func (r *stackMapReader) take(n int) []byte {
	if len(r.rest) < n {
		r.malformed("access beyond the end of attribute")
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *stackMapReader) malformed(fault string) {
	r.m.malformed("StackMapTable format error: " + fault)
}
