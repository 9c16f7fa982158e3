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
		if len(r.rest) == 0 {
			r.unreadable(wrongSize)
		}
		f.bci += 1 + r.next(&f.frame)
		if !m.isInstruction(f.bci) {
			m.reject("StackMapTable error: bad offset", "")
		}
		r.frames = append(r.frames, f)
	}
	if len(r.frames) != 0 && len(r.rest) != 0 {
		r.unreadable(wrongSize)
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
		f.stack = r.values(f, nil, 1, r.m.Code.MaxStack)
		return form - oneStackItemFrame
	}
	delta := r.u2()
	switch {
	case form < oneStackItemFrameWide:
		r.unreadable("reserved frame type")
	case form < chopFrame:
		f.stack = r.values(f, nil, 1, r.m.Code.MaxStack)
	case form < sameFrameWide:
		r.chop(f, sameFrameWide-form)
	case form == sameFrameWide:
	case form < fullFrame:
		f.locals = r.values(f, f.locals, form-sameFrameWide, r.m.Code.MaxLocals)
	default:
		f.thisPending = false
		f.locals = r.values(f, nil, r.u2(), r.m.Code.MaxLocals)
		f.stack = r.values(f, nil, r.u2(), r.m.Code.MaxStack)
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
		r.unreadable("bad chop")
		return
	}
	f.locals = f.locals[:n]
	f.thisPending = slices.Contains(f.locals, uninitialisedThis)
	r.m.spend(n)
}

// values returns the slots of prefix followed by those of count values of frame f.
func (r *stackMapReader) values(f *frame, prefix []vtype, count, limit int) []vtype {
	first := len(r.slots)
	r.slots = append(r.slots, prefix...)
	for ; count > 0 && !r.m.failed(); count-- {
		t := r.value()
		r.slots = appendValue(r.slots, t)
		f.thisPending = f.thisPending || t == uninitialisedThis
		if len(r.slots)-first > limit {
			r.m.malformed(formatError+"bad type array size", "")
		}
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
		r.unreadable("bad class index")
	case item == itemUninitialised:
		if bci := r.u2(); m.isInstruction(bci) && cf.Opcode(m.Code.Bytecode[bci]) == cf.OpNew {
			return tagged(tagUninitialised, bci)
		}
		m.malformed(formatError+"bad offset for Uninitialized", "")
	default:
		r.unreadable("bad verification type")
	}
	return top
}

func (r *stackMapReader) u1() int { return int(r.take(1)[0]) }
func (r *stackMapReader) u2() int { return int(binary.BigEndian.Uint16(r.take(2))) }

func (r *stackMapReader) take(n int) []byte {
	if len(r.rest) < n {
		r.unreadable("access beyond the end of attribute")
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

const (
	formatError = "StackMapTable format error: "
	wrongSize   = "wrong attribute size"
)

// unreadable records that the table cannot be decoded, which HotSpot forgives in no version.
func (r *stackMapReader) unreadable(fault string) {
	if m := r.m; m.types != nil && !m.failed() {
		m.report(cf.ClassFormatError, formatError+fault, "", "")
		m.types.final = true
	}
}
