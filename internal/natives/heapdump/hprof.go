// Package heapdump describes a VM's heap: as a histogram of classes, or whole, in the HPROF
// format that heap analysers read.
package heapdump

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// noTrace is the number of the empty stack trace, at which everything claims to be allocated.
const noTrace = 1

type dumper struct {
	records
	t       *vm.Thread
	classes []*vm.Class
	serials map[*vm.Class]int
	layouts map[*vm.Class][]variable
	// owned are the roots that are dumped as references from classes.
	owned map[abi.Offset]bool
}

// variable is an instance field.
type variable struct {
	kind   classfile.Kind
	offset uint32
}

// Write dumps the heap, with the world stopped meanwhile. With live, it collects first.
func Write(t *vm.Thread, w io.Writer, live bool) error {
	if live {
		t.Collect("Heap Dump Initiated GC")
	}
	out := bufio.NewWriterSize(w, 64<<10)
	d := &dumper{
		records: records{out: out, strings: map[string]uint64{}}, t: t,
		serials: map[*vm.Class]int{}, layouts: map[*vm.Class][]variable{}, owned: map[abi.Offset]bool{},
	}
	t.StopTheWorld(d.dump)
	if d.err != nil {
		return d.err
	}
	return out.Flush()
}

func (d *dumper) dump() {
	d.write(body("JAVA PROFILE 1.0.2\x00").u4(idSize).id(uint64(time.Now().UnixMilli())))
	for c := range d.t.VM().Classes {
		d.classes = append(d.classes, c)
		d.serials[c] = len(d.classes)
		d.text(c.Name())
	}
	// Some readers expect the records of each kind to stand together, so all that makes a
	// string comes first.
	for _, c := range d.classes {
		d.dumpClass(c)
	}
	traces := d.dumpThreads()
	for i, c := range d.classes {
		d.record(tagLoadClass, body{}.u4(i+1).ref(d.t.Mirror(c)).u4(noTrace).id(d.text(c.Name())), 0)
	}
	d.record(tagTrace, body{}.u4(noTrace).u4(0).u4(0), 0)
	for _, write := range traces {
		write()
	}
	d.t.VM().VisitPermanentRoots(func(root abi.Offset, object heap.Ref) {
		if !d.owned[root] {
			d.segment = d.segment.u1(rootUnknown).ref(object)
		}
	})
	d.t.Heap().Walk(d.dumpObject)
	d.endSegment(0)
	d.record(tagEnd, nil, 0)
}

// dumpThreads adds the roots of threads, and returns what writes their frames and traces.
func (d *dumper) dumpThreads() (traces []func()) {
	frameCount := uint64(0)
	for thread := range d.t.VM().Threads {
		serial := len(traces) + 1
		var frames []body
		var ids body
		for f := range thread.Frames {
			const unknownLine, nativeLine = -1, -3
			c, line := f.Method.Class(), nativeLine
			if f.BCI != vm.NativeBCI {
				line = max(f.Method.Line(f.BCI), unknownLine)
			}
			file, _ := c.Pool().SourceFile(c.Attributes)
			frameCount++
			ids = ids.id(frameCount)
			frames = append(frames, body{}.id(frameCount).id(d.text(f.Method.Name())).id(d.text(f.Method.Descriptor())).
				id(d.text(file)).u4(d.serials[c]).u4(line))
		}
		traces = append(traces, func() {
			for _, frame := range frames {
				d.record(tagFrame, frame, 0)
			}
			d.record(tagTrace, append(body{}.u4(noTrace+serial).u4(serial).u4(len(frames)), ids...), 0)
		})
		d.segment = d.segment.u1(rootThread).ref(thread.Object()).u4(serial).u4(noTrace + serial)
		thread.VisitRootsByFrame(func(depth int, object heap.Ref) {
			d.segment = d.segment.u1(rootFrame).ref(object).u4(serial).u4(depth)
		})
	}
	return traces
}

func (d *dumper) memory(distance uint64, size int) []byte {
	return region.Slice[byte](d.t.VM().Space(), distance, size)
}

func (d *dumper) dumpClass(c *vm.Class) {
	mirror := d.t.Mirror(c)
	var super heap.Ref
	if c.Super() != nil {
		super = d.t.Mirror(c.Super())
	}
	if d.owned[c.Mirror] = true; c.Flags&abi.ClassUnloadable == 0 {
		d.segment = d.segment.u1(rootClass).ref(mirror)
	}
	size := 0
	for _, v := range d.layoutOf(c) {
		size += valueSize(v.kind)
	}
	const signers, reserved, constants = 0, 0, 0
	b := d.segment.u1(classDump).ref(mirror).u4(noTrace).ref(super).ref(vm.Get[heap.Ref](d.t, mirror, "classLoader")).
		id(signers).ref(vm.Get[heap.Ref](d.t, mirror, "protectionDomain")).id(reserved).id(reserved).u4(size).u2(constants)
	count, statics := d.staticsOf(c)
	b = append(b.u2(count), statics...)
	var fields body
	for i := range c.Fields() {
		if f := &c.Fields()[i]; !f.IsStatic() {
			fields = fields.id(d.text(f.Name())).u1(typeCode(f.Kind))
		}
	}
	d.segment = append(b.u2(len(fields)/(idSize+1)), fields...)
}

// staticsOf encodes a class's static fields. The other objects that it holds, through its mirror
// and its constant pool, pass for static fields with names in angle brackets.
func (d *dumper) staticsOf(c *vm.Class) (count int, b body) {
	add := func(name string, kind classfile.Kind, distance uint64) {
		if count < math.MaxUint16 {
			count, b = count+1, b.id(d.text(name)).u1(typeCode(kind)).values(kind, d.memory(distance, kind.Size()))
		}
	}
	for i := range c.Fields() {
		if f := &c.Fields()[i]; f.IsStatic() {
			add(f.Name(), f.Kind, uint64(f.Offset))
			d.owned[abi.Offset(f.Offset)] = true
		}
	}
	mirror, ofMirror := d.t.Mirror(c), d.t.VM().ClassClass().Fields()
	for i := range ofMirror {
		if f := &ofMirror[i]; !f.IsStatic() && f.Kind == classfile.Reference && d.t.Heap().Load(mirror, f.Offset) != 0 {
			add("<"+f.Name()+">", f.Kind, mirror.Distance()+uint64(f.Offset))
		}
	}
	for i := range c.Pool().Len() {
		if root := c.Link(classfile.Index(i)).Root; root != 0 && d.t.Heap().Root(root) != 0 {
			add("<constant "+strconv.Itoa(i)+">", classfile.Reference, uint64(root))
			d.owned[root] = true
		}
	}
	return count, b
}

// layoutOf returns the fields of an instance in HPROF's order: its class's own, then each superclass's.
func (d *dumper) layoutOf(c *vm.Class) []variable {
	layout, known := d.layouts[c]
	if !known {
		for holder := c; holder != nil; holder = holder.Super() {
			for i := range holder.Fields() {
				if f := &holder.Fields()[i]; !f.IsStatic() {
					layout = append(layout, variable{f.Kind, f.Offset})
				}
			}
		}
		d.layouts[c] = layout
	}
	return layout
}

func (d *dumper) dumpObject(object heap.Ref) {
	if len(d.segment) >= segmentSize {
		d.endSegment(0)
	}
	switch c := d.t.ClassOf(object); {
	case c.IsArray():
		kind := c.ComponentType().Kind
		length := min(d.t.Length(object), largestArray/valueSize(kind))
		if kind == classfile.Reference {
			d.segment = d.segment.u1(refArrayDump).ref(object).u4(noTrace).u4(length).ref(d.t.Mirror(c))
		} else {
			d.segment = d.segment.u1(primitivesDump).ref(object).u4(noTrace).u4(length).u1(typeCode(kind))
		}
		d.addElements(kind, d.memory(object.Distance()+abi.ArrayData, length*kind.Size()))
	case c == d.t.VM().ClassClass() && d.serials[d.t.MirroredClass(object)] != 0 && d.t.Mirror(d.t.MirroredClass(object)) == object:
		// Its class dump stands for it.
	default:
		b := d.segment.u1(instanceDump).ref(object).u4(noTrace).ref(d.t.Mirror(c)).u4(0)
		start := len(b)
		for _, v := range d.layoutOf(c) {
			b = b.values(v.kind, d.memory(object.Distance()+uint64(v.offset), v.kind.Size()))
		}
		b[:start-4].u4(len(b) - start)
		d.segment = b
	}
}
