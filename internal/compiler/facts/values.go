package facts

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

func (w *World) classOf(object abi.Ref) abi.Offset {
	if object == 0 {
		return 0
	}
	return *region.At[abi.Offset](w.Space, object.Distance()) & abi.HeaderClassMask
}

// object returns a constant object, or null if it is not what its fact says.
func (w *World) object(all []Fact, i int) abi.Ref {
	if bits, _ := w.read(all, &all[i]); w.classOf(abi.Ref(bits)) == all[i].Answer {
		return abi.Ref(bits)
	}
	return 0
}

// place returns where the VM keeps a constant that is reached through no other, or zero.
func (w *World) place(f *Fact) abi.Offset {
	switch f.Kind {
	case Static:
		return abi.Offset(w.Area.Field(f.Subject).Offset)
	case Literal:
		if link := w.Area.Class(f.Subject).Link(classfile.Index(f.Detail)); f.Type == classfile.Reference {
			return link.Root
		} else if atomic.LoadUint32(&region.At[abi.ValueLink](w.Space, link.Cells).Resolved) != 0 {
			return link.Cells
		}
	case Mirror:
		return w.Area.Class(f.Subject).Mirror
	case Appendix:
		if site := w.site(w.Area.Method(f.Subject), f.Detail); site != nil {
			return load(&site.Appendix)
		}
	}
	return 0
}

// read follows a constant's path. Its bits are zero-extended.
func (w *World) read(all []Fact, f *Fact) (bits uint64, ready bool) {
	at, size := uint64(w.place(f)), f.Type.Size()
	if f.Kind == Member || f.Kind == Target {
		holder := w.object(all, int(f.Subject))
		if holder == 0 {
			return 0, false
		}
		if c := w.Area.Class(w.classOf(holder)); c.IsArray() && f.Detail >= abi.ArrayData &&
			(f.Detail-abi.ArrayData)>>c.ElementShift >= *region.At[uint32](w.Space, holder.Distance()+abi.ArrayLength) {
			return 0, false
		}
		at = holder.Distance() + uint64(f.Detail)
	}
	switch {
	case at == 0:
		return 0, false
	case size == 1:
		return uint64(*region.At[uint8](w.Space, at)), true
	case size == 2:
		return uint64(*region.At[uint16](w.Space, at)), true
	case size == 4:
		return uint64(atomic.LoadUint32(region.At[uint32](w.Space, at))), true
	}
	return atomic.LoadUint64(region.At[uint64](w.Space, at)), true
}
