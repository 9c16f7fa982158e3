package saved

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/javastring"
)

// startRecorder picks from the state of a run what does not depend on the run.
type startRecorder struct {
	*Store
	stages map[*methodarea.Class]methodarea.Stage // of the start's classes
	stores map[abi.Offset][]store                 // by the class that they wait for, or zero
	blobs  []abi.Offset
	// originals are the objects that the roots in places are to start with.
	originals []heap.Ref
	places    []abi.Offset
}

// mayRecordStart reports whether this run's state includes that of the layer's start.
func (s *Store) mayRecordStart() bool {
	l := s.layer
	return s.policy.Start && (l == nil || s.start.classes != nil || l.HeapObjects == 0)
}

// describeStart replaces the records of the start. No Java thread is running.
func (s *Store) describeStart(records []layer.Record) []layer.Record {
	if !s.mayRecordStart() {
		return records
	}
	r := &startRecorder{Store: s, stages: map[*methodarea.Class]methodarea.Stage{}, stores: map[abi.Offset][]store{}}
	r.chooseClasses()
	sorted := slices.SortedFunc(maps.Keys(r.stages), func(a, b *methodarea.Class) int { return cmp.Compare(a.Self, b.Self) })
	classes := make([]StartClass, len(sorted))
	for i, c := range sorted {
		classes[i] = StartClass{c.Self, r.stages[c]}
		r.describeClass(c)
	}
	r.saveObjects()
	records = slices.DeleteFunc(records, func(r layer.Record) bool { return r.Kind >= recordStartClasses })
	add := func(kind layer.Kind, owner abi.Offset, data []byte) {
		records = append(records, layer.Record{Kind: kind, Owner: uint32(owner), Data: data})
	}
	add(recordStartClasses, 0, region.Bytes(classes))
	add(recordStartCode, 0, region.Bytes(r.blobs))
	add(recordStartStrings, 0, region.Bytes(s.packStrings()))
	for _, awaited := range slices.Sorted(maps.Keys(r.stores)) {
		add(recordStores, awaited, region.Bytes(r.stores[awaited]))
	}
	return records
}

func (r *startRecorder) chooseClasses() {
	for _, c := range r.vm.Essentials() {
		r.include(c)
	}
	for _, each := range r.start.classes {
		r.include(r.vm.Area.Class(each.Class))
	}
	for _, c := range slices.Concat(r.objects.classes, r.start.proposed) {
		// A thread may have been stopped in the middle of loading a class.
		if element := c.Element(); c.IsPrimitive() || c.State().Published && (element.IsPrimitive() || r.vm.IsInBase(element)) {
			r.include(c)
		}
	}
}

// include adds a class and all that its structure names. One with no initialiser to run, in
// itself or above, starts initialised.
func (r *startRecorder) include(c *methodarea.Class) {
	if c == nil || r.stages[c] != 0 {
		return
	}
	r.stages[c] = min(c.Stage(), methodarea.Linked)
	r.include(c.ComponentType())
	inert := c.Stage() == methodarea.Initialised && c.DeclaredMethod(methodarea.Sign("<clinit>", "()V")) == nil
	if super := c.Super(); super != nil {
		r.include(super)
		inert = inert && r.stages[super] == methodarea.Initialised
	}
	for _, at := range c.Display {
		r.include(r.vm.Area.Class(at))
	}
	for super := range c.SecondarySupertypes() {
		r.include(super)
		inert = inert && (!super.HasDefaults || r.stages[super] == methodarea.Initialised)
	}
	if inert {
		r.stages[c] = methodarea.Initialised
	}
}

func (r *startRecorder) has(class abi.Offset) bool { return r.stages[r.vm.Area.Class(class)] != 0 }

// keepCells saves the cells that are filled, to be restored once a class, or nil, is initialised.
func keepCells[T ~uint32](r *startRecorder, awaited *methodarea.Class, cells ...*T) {
	var key abi.Offset
	if awaited != nil && r.stages[awaited] != methodarea.Initialised {
		key = awaited.Self
	}
	for _, cell := range cells {
		if *cell != 0 {
			r.stores[key] = append(r.stores[key], store{region.OffsetOf[abi.Offset](r.vm.Space, cell), uint32(*cell)})
		}
	}
}

func (r *startRecorder) keepRoot(root abi.Offset, object heap.Ref) {
	r.places, r.originals = append(r.places, root), append(r.originals, object)
}

func (r *startRecorder) describeClass(c *methodarea.Class) {
	r.keepRoot(c.Mirror, r.vm.Heap().Root(c.Mirror))
	pool := c.Pool()
	linked := make([]bool, len(pool.Offsets()))
	for i, offset := range pool.Offsets() {
		linked[i] = offset != 0 && r.describeLink(c, classfile.Index(i))
	}
	if r.stages[c] == methodarea.Initialised {
		r.describeConstantFields(c)
	}
	for i := range c.Methods() {
		m := &c.Methods()[i]
		blob := r.vm.Code.At(m.State().Baseline)
		// An initialiser's code runs once, and a routine in front of baseline code is made on demand.
		if blob == nil || !r.vm.Code.IsKept(blob) || m.Name() == "<clinit>" || r.vm.HasRoutine(m) {
			continue
		}
		r.blobs = append(r.blobs, blob.Self)
		for site := range profile.Sites(&pool, m.Code().Bytecode) {
			if site.Kind == profile.Call && linked[classfile.Decode(m.Code().Bytecode, site.BCI).Index()] {
				if cells := region.At[abi.CallSite](r.vm.Space, blob.Profile+site.At); cells.Method != 0 {
					keepCells(r, nil, &cells.Interface, &cells.Method)
				}
			}
		}
	}
}

// describeLink saves what a constant has resolved to, and reports whether that is a method of the start.
func (r *startRecorder) describeLink(c *methodarea.Class, index classfile.Index) bool {
	pool := c.Pool()
	namesStartClass := func() bool {
		class, _ := pool.Operands(index)
		return r.has(c.ClassLink(class).Resolved)
	}
	switch pool.Tag(index) {
	case classfile.TagString:
		// Reflection can change a string, and that is the run's own affair.
		if s := r.vm.Heap().Root(c.Link(index).Root); s != 0 && r.vm.Strings.Contents(s).Equals(javastring.OfName(pool.StringValue(index))) {
			r.keepRoot(c.Link(index).Root, s)
		}
	case classfile.TagClass:
		r.describeClassLink(c, index)
	case classfile.TagFieldref:
		if link := c.FieldLink(index); link.Resolved != 0 && namesStartClass() {
			keepCells(r, nil, &link.Resolved)
			keepCells(r, nil, &link.Get, &link.Put)
			keepCells(r, r.vm.Area.Field(link.Resolved).Class(), &link.GetStatic, &link.PutStatic)
		}
	case classfile.TagMethodref, classfile.TagInterfaceMethodref:
		if link := c.MethodLink(index); link.Resolved != 0 && link.Appendix == 0 && namesStartClass() {
			keepCells(r, nil, &link.Resolved, &link.Special)
			keepCells(r, r.vm.Area.Method(link.Resolved).Class(), &link.Static)
			return true
		}
	default:
	}
	return false
}

func (r *startRecorder) describeClassLink(c *methodarea.Class, index classfile.Index) {
	link := c.ClassLink(index)
	if !r.has(link.Resolved) {
		return
	}
	keepCells(r, nil, &link.Resolved)
	keepCells(r, r.vm.Area.Class(link.Resolved), &link.New)
	if r.has(link.Array) {
		keepCells(r, nil, &link.Array)
	}
	if root := c.Link(index).Root; r.vm.Heap().Root(root) != 0 {
		r.keepRoot(root, r.vm.Heap().Root(root))
	}
}

// describeConstantFields does what initialising a class without an initialiser would.
func (r *startRecorder) describeConstantFields(c *methodarea.Class) {
	pool := c.Pool()
	for i := range c.Fields() {
		f := &c.Fields()[i]
		if !f.IsStatic() {
			continue
		}
		index := pool.ConstantValue(f.Attributes)
		if index == 0 {
			continue
		}
		if bits, isNumber := pool.NumberBits(index); isNumber {
			r.stores[0] = append(r.stores[0], primitiveStores(f, bits)...)
		} else {
			r.keepRoot(abi.Offset(f.Offset), r.vm.Heap().Root(c.Link(index).Root))
		}
	}
}

// primitiveStores sets a static field, which has at least four bytes to itself.
func primitiveStores(f *methodarea.Field, bits uint64) []store {
	at := abi.Offset(f.Offset)
	if f.Kind.Size() == 8 {
		return []store{{at, uint32(bits)}, {at + 4, uint32(bits >> 32)}}
	}
	return []store{{at, uint32(bits & (1<<(8*f.Kind.Size()) - 1))}}
}

// saveObjects puts the mirrors and strings that roots start with into the image.
func (r *startRecorder) saveObjects() {
	for i, place := range r.snapshotConstants(r.originals) {
		r.stores[0] = append(r.stores[0], store{r.places[i], uint32(place)})
	}
}
