package facts

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// recordLink records that a member reference passes its access check and loading constraints,
// unless the structures settle that. They do not say who is in a nest, nor which of the
// program's own loaders defines what.
func (r *Recorder) recordLink(from *Class, index classfile.Index, holder *Class, access classfile.Access) {
	loaders := r.world.Loaders
	if from == holder || loaders.IsBoot(from) && loaders.IsBoot(holder) {
		return
	}
	if access.Has(classfile.AccPrivate) || (from.Flags|holder.Flags)&abi.ClassUnloadable != 0 {
		r.record(Fact{Kind: Links, Subject: from.Self, Detail: uint32(index)})
	}
}

// links reports whether a member reference has been resolved, or would be.
func (w *World) links(from *Class, index classfile.Index) bool {
	class, _ := from.Pool().Operands(index)
	named := w.Area.Class(w.resolution(from, class))
	switch {
	case named == nil:
		return false
	case from.Pool().Tag(index) == classfile.TagFieldref:
		return load(&from.FieldLink(index).Resolved) != 0 || w.Loaders.Field(from, named, signatureOf(from, index)) != nil
	}
	return load(&from.MethodLink(index).Resolved) != 0 || w.Loaders.Method(from, named, signatureOf(from, index)) != nil
}
