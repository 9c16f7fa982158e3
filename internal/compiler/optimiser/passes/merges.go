package passes

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

// family is some new objects of one class, and the phis that merge them with each other or with null.
//
// If nothing sees their identity, and none lives on beside a phi that it has flowed into, each phi may
// as well be a fresh copy of its argument. Escape analysis then removes the copies and the originals.
type family struct {
	members  []*ir.Value
	model    *ir.Value   // one of the allocations
	accesses []*ir.Value // one for each field
	nullable bool
	spoilt   bool
	returns  []*ir.Value
}

// splitter is the state of finding and splitting families.
type splitter struct {
	*Pipeline
	families []*family
	of       map[*ir.Value]*family
	usedIn   map[*ir.Value][]*ir.Block
	present  map[*ir.Value]*ir.Value // by phi: 1 if it is an object, and 0 if it is null
}

// splitMerges returns the copies that it has made. They cannot be allocated, so replaceObjects must follow.
func (p *Pipeline) splitMerges() (copies []*ir.Value) {
	s := splitter{Pipeline: p}
	if s.findFamilies(); len(s.families) == 0 {
		return nil
	}
	s.usedIn, s.present = map[*ir.Value][]*ir.Block{}, map[*ir.Value]*ir.Value{}
	for _, b := range p.f.Blocks {
		for _, v := range b.Values {
			s.noteUses(v)
		}
		s.noteUses(b.Control)
	}
	for _, group := range s.families {
		group.spoilt = group.spoilt || group.nullable && (group.model.Op == ir.OpBox || len(group.returns) > 0) ||
			slices.ContainsFunc(group.members, func(v *ir.Value) bool { return s.outlivesMerge(group, v) })
	}
	for _, group := range s.families {
		if !group.spoilt {
			copies = append(copies, s.split(group)...)
		}
	}
	if len(copies) == 0 {
		return nil
	}
	for _, b := range p.f.Blocks {
		b.Remove(s.rewriteUse)
		s.rewriteUse(b.Control)
	}
	p.f.RemoveDeadValues()
	return copies
}

func isMergeable(v *ir.Value) bool { return v.Op == ir.OpNew || v.Op == ir.OpBox }

func (s *splitter) findFamilies() {
	var phis []*ir.Value
	for _, b := range s.f.Blocks {
		for _, phi := range b.Phis {
			if phi.Type == ir.Ref {
				phis = append(phis, phi)
			}
		}
	}
	if !slices.ContainsFunc(phis, func(phi *ir.Value) bool { return slices.ContainsFunc(phi.Args, isMergeable) }) {
		return
	}
	neighbours := map[*ir.Value][]*ir.Value{}
	for _, phi := range phis {
		for _, arg := range phi.Args {
			if neighbours[phi] = append(neighbours[phi], arg); !arg.IsFloating() {
				neighbours[arg] = append(neighbours[arg], phi)
			}
		}
	}
	s.of = map[*ir.Value]*family{}
	for _, phi := range phis {
		if s.of[phi] == nil {
			group := new(family)
			if s.gather(group, phi, neighbours); !group.spoilt && group.model != nil {
				s.families = append(s.families, group)
			} else {
				group.spoilt = true
			}
		}
	}
}

func (s *splitter) gather(group *family, v *ir.Value, neighbours map[*ir.Value][]*ir.Value) {
	switch {
	case v.IsConst():
		group.nullable = true
		return
	case s.of[v] == group:
		return
	case v.Op == ir.OpPhi:
	case isMergeable(v) && (group.model == nil || group.model.Op == v.Op && group.model.Class == v.Class):
		group.model = v
	default:
		group.spoilt = true
		return
	}
	s.of[v], group.members = group, append(group.members, v)
	for _, other := range neighbours[v] {
		s.gather(group, other, neighbours)
	}
}

// familyOf returns nil unless v is in a family that may still be split.
func (s *splitter) familyOf(v *ir.Value) *family {
	if v.Op == ir.OpPhi || isMergeable(v) {
		if group := s.of[v]; group != nil && !group.spoilt {
			return group
		}
	}
	return nil
}

func (s *splitter) noteUses(v *ir.Value) {
	note := func(used *ir.Value) {
		if s.familyOf(used) == nil {
			return
		}
		if blocks := s.usedIn[used]; len(blocks) == 0 || blocks[len(blocks)-1] != v.Block {
			s.usedIn[used] = append(blocks, v.Block)
		}
	}
	v.EachStateValue(note)
	for i, arg := range v.Args {
		if group := s.familyOf(arg); group != nil {
			note(arg)
			group.spoilt = i > 0 || !group.admit(v)
		}
	}
}

// admit reports whether a value may have a member as its first argument.
func (group *family) admit(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpClassOf:
		return true
	case v.Op == ir.OpReturn:
		group.returns = append(group.returns, v)
		return true
	case isComparison(v):
		return v.Args[1].IsConst()
	case v.Op != ir.OpLoad && v.Op != ir.OpStore || v.Index() != nil || v.Is(ir.Unchecked):
		return false
	case group.model.Op == ir.OpBox:
		return v.Op == ir.OpLoad && v.Storage.Type() == group.model.Args[0].Type
	}
	if i := slices.IndexFunc(group.accesses, func(other *ir.Value) bool { return other.Aux == v.Aux }); i >= 0 {
		return group.accesses[i].Storage == v.Storage
	}
	group.accesses = append(group.accesses, v)
	return v.Aux < group.model.Aux
}

// outlivesMerge reports whether a member can be reached both through a phi that it flows into, and in another way.
func (s *splitter) outlivesMerge(group *family, v *ir.Value) bool {
	liveIn := map[*ir.Block]bool{}
	var reach func(b *ir.Block)
	reach = func(b *ir.Block) {
		if b != v.Block && !liveIn[b] {
			liveIn[b] = true
			for _, pred := range b.Preds {
				reach(pred)
			}
		}
	}
	for _, b := range s.usedIn[v] {
		reach(b)
	}
	var edges []*ir.Block
	for _, phi := range group.members {
		for i, arg := range phi.Args {
			if phi.Op != ir.OpPhi || arg != v {
				continue
			}
			if slices.Contains(edges, phi.Block.Preds[i]) {
				return true
			}
			edges = append(edges, phi.Block.Preds[i])
			reach(phi.Block.Preds[i])
		}
	}
	return slices.ContainsFunc(edges, func(pred *ir.Block) bool { return liveIn[pred.Succs[0]] })
}

// split gives each phi's copy the fields of its arguments.
func (s *splitter) split(group *family) (copies []*ir.Value) {
	f := s.f
	phis := slices.DeleteFunc(slices.Clone(group.members), isMergeable)
	for _, phi := range phis {
		made := f.CloneValue(group.model)
		made.State, made.Objects, made.Block = nil, nil, phi.Block
		phi.Block.Values = slices.Insert(slices.Clip(phi.Block.Values), 0, made)
		if phi.ReplaceWith(made); made.Op == ir.OpBox {
			made.Args[0] = f.NewPhi(phi.Block, made.Args[0].Type)
		}
		if s.present[phi] = f.Int(1); group.nullable {
			s.present[phi] = f.NewPhi(phi.Block, ir.Int)
		}
		copies = append(copies, made)
	}
	for _, phi := range phis {
		if group.model.Op != ir.OpBox {
			s.mergeFields(group, phi)
			continue
		}
		for _, arg := range phi.Args {
			f.AddArg(phi.Current().Args[0], arg.Current().Args[0])
		}
	}
	for _, exit := range group.returns {
		s.returnCopy(group, exit)
	}
	return copies
}

func (s *splitter) copyAccess(op ir.Op, like *ir.Value, args ...*ir.Value) *ir.Value {
	v := s.f.NewValue(op, ir.Void, args...)
	if v.Storage, v.Alias, v.Aux = like.Storage, like.Alias, like.Aux; op == ir.OpLoad {
		v.Type = v.Storage.Type()
		v.Forget()
	}
	return v
}

func (s *splitter) mergeFields(group *family, phi *ir.Value) {
	f, b := s.f, phi.Block
	var stores []*ir.Value
	for _, access := range group.accesses {
		field := f.NewPhi(b, access.Storage.Type())
		for i, arg := range phi.Args {
			if arg.IsConst() {
				f.AddArg(field, f.Const(field.Type, 0))
			} else {
				f.AddArg(field, f.Append(b.Preds[i], s.copyAccess(ir.OpLoad, access, arg)))
			}
		}
		stores = append(stores, s.copyAccess(ir.OpStore, access, phi, field))
	}
	if group.nullable {
		for _, arg := range phi.Args {
			f.AddArg(s.present[phi], s.presence(arg))
		}
		stores = append(stores, s.copyAccess(ir.OpStore, &ir.Value{Storage: ir.Int32, Aux: abi.VirtualPresence}, phi, s.present[phi]))
	}
	for _, store := range stores {
		store.Block = b
	}
	b.Values = slices.Insert(slices.Clip(b.Values), slices.Index(b.Values, phi.Current())+1, stores...)
}

func (s *splitter) presence(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpConst:
		return s.f.Int(0)
	case ir.OpPhi:
		return s.present[v]
	}
	return s.f.Int(1)
}

// returnCopy allocates a returned member at the last moment, when the method has nothing else left to do.
func (s *splitter) returnCopy(group *family, exit *ir.Value) {
	f, b, member := s.f, exit.Block, exit.Args[0]
	made := f.CloneValue(member.Current())
	made.State, made.Objects, exit.Args[0] = f.NewState(0), nil, made
	made.State.Method, made.State.BCI, made.State.Resume = exit.Origin.Method, exit.Origin.BCI, abi.ResumeNever
	f.Append(b, made)
	for _, access := range group.accesses {
		f.Append(b, s.copyAccess(ir.OpStore, access, made, f.Append(b, s.copyAccess(ir.OpLoad, access, member))))
	}
}

// rewriteUse answers what escape analysis would not, and reports whether v is to be removed.
func (s *splitter) rewriteUse(v *ir.Value) bool {
	if len(v.Args) == 0 || s.familyOf(v.Args[0]) == nil {
		return false
	}
	switch member := v.Args[0]; {
	case v.Op == ir.OpClassOf:
		v.ReplaceWith(s.f.Int(int64(member.Current().Class)))
	case v.Op == ir.OpLoad && member.Current().Op == ir.OpBox:
		v.ReplaceWith(member.Current().Args[0])
	case isComparison(v):
		v.Args[0], v.Args[1] = s.presence(member), s.f.Int(0)
	}
	return v.IsReplaced()
}
