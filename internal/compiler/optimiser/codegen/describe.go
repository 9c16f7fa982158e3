package codegen

import (
	"bytes"
	"slices"

	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/regalloc"
)

// describer is the state of writing points. Neighbouring points mostly say the same, and share records.
type describer struct {
	held                    []*regalloc.Held // by value, at the current point
	scopes                  []record         // by state: the last that was written for it
	lastTraced, lastObjects record
	blanks                  []*ir.Value
}

// record is a stretch of the stream.
type record struct{ start, end uint32 }

func (g *Generator) resetDescriptions() {
	g.Stream.Reset()
	g.held, g.scopes = ir.Zeroed(g.held, int(g.f.ValueCount)), ir.Zeroed(g.scopes, int(g.f.StateCount))
	g.lastTraced, g.lastObjects = record{}, record{}
}

// share drops what has been written since start if it repeats the last record, and returns where it is.
func (g *Generator) share(start uint32, last *record) uint32 {
	if stream := g.Stream.Bytes; bytes.Equal(stream[start:], stream[last.start:last.end]) {
		g.Stream.Bytes = stream[:start]
	} else {
		*last = record{start, g.Stream.Position()}
	}
	return last.start
}

// addPoint describes a step at the current position.
func (g *Generator) addPoint(s *regalloc.Step) {
	v := s.Value
	for i, held := range s.Site.Held {
		g.held[held.Value.ID] = &s.Site.Held[i]
	}
	g.blanks = g.blanks[:0]
	point := code.Point{
		PC: uint32(g.Position()), Scope: g.describeScope(v.State),
		Method: v.Origin.Method, BCI: v.Origin.BCI, Reason: v.Origin.Reason,
	}
	if v.Op == ir.OpCall && v.Type == ir.Ref {
		point.Flags = code.ReturnsRef
	}
	if v.Op.IsCall() && !v.State.Guarded {
		point.Flags |= code.Unguarded
	}
	point.Objects = g.describeObjects(v)
	if v.Op.IsSafepoint() {
		point.Traced = g.describeTraced(s.Site)
	}
	if b := g.block; b.Control.Op == ir.OpCatch && b.Values[len(b.Values)-1] == v {
		g.landings = append(g.landings, landing{len(g.Points), b.Succs[1]})
	}
	g.Points = append(g.Points, point)
	for _, held := range s.Site.Held {
		g.held[held.Value.ID] = nil
	}
}

func contentOf(t ir.Type) code.Content {
	return [...]code.Content{
		ir.Int: code.Word32, ir.Float: code.Word32, ir.Long: code.Word64, ir.Double: code.Word64,
		ir.Ref: code.Reference, ir.Pointer: code.Address,
	}[t]
}

func (g *Generator) inSlot(v *ir.Value) code.Location {
	return code.Location{Place: code.InSlot, Content: contentOf(v.Type), Index: uint64(g.alloc.Slot(v))}
}

func inRegister(held *regalloc.Held) code.Location {
	return code.Location{Place: code.InRegister, Content: contentOf(held.Value.Type), Index: uint64(held.Reg)}
}

// isInSlot reports whether a value's slot has it at the current point.
func (g *Generator) isInSlot(v *ir.Value) bool {
	held := g.held[v.ID]
	return held == nil || held.Clean || g.alloc.IsEager(v)
}

func (g *Generator) locate(v *ir.Value) code.Location {
	switch {
	case v == nil:
		return code.Location{}
	case v.IsConst() && !v.Type.IsWide():
		return code.Location{Place: code.Constant, Content: contentOf(v.Type), Index: uint64(uint32(v.Aux))}
	case v.IsConst():
		return code.Location{Place: code.Constant, Content: code.Word64, Index: uint64(v.Aux)}
	case v.Op == ir.OpObject:
		return code.Location{Place: code.InRoot, Content: code.Reference, Index: uint64(g.rootOf(v))}
	case v.Op == ir.OpVirtual:
		if v.Is(ir.Blank) && !slices.Contains(g.blanks, v) {
			g.blanks = append(g.blanks, v)
		}
		return code.Location{Place: code.Virtual, Content: code.Reference, Index: uint64(v.ID)}
	case g.isInSlot(v): // which changes less often, so that more is shared
		return g.inSlot(v)
	}
	return inRegister(g.held[v.ID])
}

func (g *Generator) describeScope(s *ir.State) uint32 {
	if s == nil {
		return 0
	}
	outer := g.describeScope(s.Outer)
	start := g.Stream.Position()
	g.Stream.Scope(code.Scope{
		Outer: outer, Method: s.Method, BCI: int(s.BCI), Resume: s.Resume,
		Locals: int(s.Locals), Stack: int(s.Stack), Locks: len(s.Locks()),
	})
	for _, v := range s.Values {
		g.Stream.Location(g.locate(v))
	}
	return g.share(start, &g.scopes[s.ID])
}

func (g *Generator) describeObjects(site *ir.Value) uint32 {
	if len(site.Objects)+len(g.blanks) == 0 {
		return 0
	}
	start := g.Stream.Position()
	g.Stream.Number(uint64(len(site.Objects) + len(g.blanks)))
	for _, blank := range g.blanks {
		g.Stream.Object(code.VirtualObject{Number: uint64(blank.ID), Class: blank.Class})
	}
	for _, object := range site.Objects {
		v, fields := object.Virtual, object.Fields
		header := code.VirtualObject{Number: uint64(v.ID), Class: v.Class}
		if v.Is(ir.Boxed) {
			box := &g.f.Boxes[v.Aux]
			fields, header.Cache, header.Lowest = []ir.Field{box.Field}, g.rootOf(object.Values[1]), int32(box.Cached.Low)
		} else if v.Storage != ir.NoStorage {
			header.Length = int(v.Aux)
		}
		header.Fields = len(fields)
		g.Stream.Object(header)
		for i, field := range fields {
			g.Stream.Field(code.VirtualField{Offset: uint32(field.Offset), Shift: field.Storage.Shift(), Value: g.locate(object.Values[i])})
		}
	}
	return g.share(start, &g.lastObjects)
}

// describeTraced lists every copy of each live reference, and ends with a location that is nowhere.
func (g *Generator) describeTraced(site *regalloc.Site) uint32 {
	start := g.Stream.Position()
	for i, held := range site.Held {
		if held.Value.Type.IsTraced() {
			g.Stream.Location(inRegister(&site.Held[i]))
		}
	}
	for _, v := range site.Traced {
		if g.isInSlot(v) {
			g.Stream.Location(g.inSlot(v))
		}
	}
	g.Stream.Location(code.Location{})
	return g.share(start, &g.lastTraced)
}
