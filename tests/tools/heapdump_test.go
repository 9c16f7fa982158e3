package tools

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// dump is what a test needs of an HPROF file. HotSpot's dumps keep this reader honest.
type dump struct {
	t       *testing.T
	data    []byte
	strings map[uint64]string
	classes map[string]uint64
	objects map[uint64]*dumped
	roots   []uint64
	methods map[string]int32 // on a stack, with their lines
}

// dumped is an instance, an array, or a class with its static fields.
type dumped struct {
	class, super uint64
	fields       map[string]uint64
	elements     []uint64
	references   []uint64
	declared     []declaredField
	body         []byte
}

type declaredField struct {
	name string
	kind uint64
}

const (
	idSize        = 8
	referenceType = 2
)

var typeSizes = [...]int{referenceType: idSize, 4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8}

func (d *dump) take(size int) (taken []byte) {
	taken, d.data = d.data[:size], d.data[size:]
	return taken
}

func (d *dump) number(size int) (value uint64) {
	for _, b := range d.take(size) {
		value = value<<8 | uint64(b)
	}
	return value
}

func (d *dump) value(holder *dumped, kind uint64) uint64 {
	value := d.number(typeSizes[kind])
	if kind == referenceType && value != 0 {
		holder.references = append(holder.references, value)
	}
	return value
}

func readDump(t *testing.T, data []byte) *dump {
	d := &dump{t: t, data: data, strings: map[uint64]string{}, classes: map[string]uint64{}, objects: map[uint64]*dumped{}, methods: map[string]int32{}}
	if header := "JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08"; !bytes.HasPrefix(d.take(len(header)+8), []byte(header)) {
		t.Fatalf("the dump starts with %q", data[:30])
	}
	var tag uint64
	for len(d.data) > 0 {
		tag, _ = d.number(1), d.take(4)
		record := d.take(int(d.number(4)))
		rest := d.data
		switch d.data = record; tag {
		case 0x01:
			d.strings[d.number(idSize)] = string(record[idSize:])
		case 0x02:
			_, class, _, name := d.take(4), d.number(idSize), d.take(4), d.number(idSize)
			d.classes[d.strings[name]] = class
		case 0x04:
			_, name, _, line := d.take(idSize), d.number(idSize), d.take(2*idSize+4), d.number(4)
			d.methods[d.strings[name]] = int32(line)
		case 0x1c:
			for len(d.data) > 0 {
				d.readPart()
			}
		}
		d.data = rest
	}
	if tag != 0x2c {
		t.Fatalf("the dump ends with a record of tag %#x", tag)
	}
	for _, o := range d.objects {
		for d.data = o.body; o.body != nil && o.class != 0; o.class = d.object(o.class).super {
			for _, f := range d.object(o.class).declared {
				o.fields[f.name] = d.value(o, f.kind)
			}
		}
		if len(d.data) > 0 {
			t.Fatalf("an instance has %d bytes more than its fields", len(d.data))
		}
	}
	return d
}

func (d *dump) readPart() {
	tag, id := d.number(1), d.number(idSize)
	if size, isRoot := map[uint64]int{0xff: 0, 0x01: idSize, 0x02: 8, 0x03: 8, 0x05: 0, 0x07: 0, 0x08: 8}[tag]; isRoot {
		d.roots = append(d.roots, id)
		d.take(size)
		return
	}
	o := &dumped{fields: map[string]uint64{}}
	if d.take(4); d.objects[id] != nil {
		d.t.Fatalf("%#x is dumped twice", id)
	}
	switch d.objects[id] = o; tag {
	case 0x20:
		o.super, _, _ = d.value(o, referenceType), d.value(o, referenceType), d.take(4*idSize+4+2)
		for range d.number(2) {
			o.fields[d.strings[d.number(idSize)]] = d.value(o, d.number(1))
		}
		for range d.number(2) {
			o.declared = append(o.declared, declaredField{d.strings[d.number(idSize)], d.number(1)})
		}
	case 0x21:
		o.class, o.body = d.value(o, referenceType), d.take(int(d.number(4)))
	case 0x22, 0x23:
		length, kind := d.number(4), uint64(referenceType)
		if tag == 0x22 {
			d.value(o, referenceType)
		} else if kind = d.number(1); typeSizes[kind] == 1 {
			length -= uint64(len(d.take(int(length)))) // no test reads them
		}
		for range length {
			o.elements = append(o.elements, d.value(o, kind))
		}
	default:
		d.t.Fatalf("a segment has the tag %#x", tag)
	}
}

func (d *dump) object(id uint64) *dumped {
	if d.objects[id] == nil {
		d.t.Fatalf("%#x is referred to, but not dumped", id)
	}
	return d.objects[id]
}

func (d *dump) class(name string) *dumped { return d.object(d.classes[name]) }

func (d *dump) reachable() map[uint64]bool {
	seen := map[uint64]bool{}
	for pending := d.roots; len(pending) > 0; pending = pending[1:] {
		if id := pending[0]; !seen[id] && d.objects[id] != nil {
			seen[id], pending = true, append(pending, d.objects[id].references...)
		}
	}
	return seen
}

const leaking = `
class Base { short small = -2; double real = 1.5; }
public class Leak extends Base {
	static Leak first = new Leak();
	static long big = 1L << 40;
	char letter = 'x'; Leak next; long[] load;
	public static void main(String[] x) {
		int[] local = new int[500_000];
		local[499_999] = 77;
		for (int round = 0; round < 2; round++) try {
			for (Leak last = first; ; last = last.next = new Leak()) last.load = new long[] {1, 1L << 33, local[0]};
		} catch (OutOfMemoryError e) { first.next = null; }
	}
}`

func TestHeapDumpOnOutOfMemory(t *testing.T) {
	t.Parallel()
	classes := jdktest.Compile(t, map[string]string{"Leak.java": leaking})
	for name, java := range map[string]string{"Cortado": binary, "HotSpot": jdktest.Tool(t, "java")} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			arguments := []string{"-Xmx12m", "-XX:+UseSerialGC", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=" + folder, "Leak"}
			output := run(t, classes, java, arguments...).stdout
			paths := must(filepath.Glob(folder + "/java_pid*.hprof"))
			if len(paths) != 1 || strings.Count(output, "Dumping") != 1 {
				t.Fatalf("dumps %q, after\n%s", paths, output)
			}
			data := must(os.ReadFile(paths[0]))
			wantInOrder(t, output, "java.lang.OutOfMemoryError: Java heap space\nDumping heap to "+paths[0], fmt.Sprintf("Heap dump file created [%d bytes", len(data)))
			if mode := must(os.Stat(paths[0])).Mode(); mode != 0o600 {
				t.Errorf("the dump's mode is %v", mode)
			}
			d := readDump(t, data)
			statics, reachable, count := d.class("Leak").fields, d.reachable(), 0
			first := d.object(statics["first"]).fields
			got := fmt.Sprint(statics["big"], int16(first["small"]), math.Float64frombits(first["real"]), first["letter"], d.object(first["load"]).elements, d.methods["main"])
			if want := "1099511627776 -2 1.5 120 [1 8589934592 0] 11"; got != want {
				t.Errorf("the values are %s, not %s", got, want)
			}
			for id := statics["first"]; id != 0 && reachable[id]; id = d.object(id).fields["next"] {
				count++
			}
			local := slices.ContainsFunc(d.roots, func(id uint64) bool {
				return d.objects[id] != nil && len(d.objects[id].elements) == 500_000 && d.objects[id].elements[499_999] == 77
			})
			if count < 50_000 || !local {
				t.Errorf("roots lead to %d links of the chain; the local array is one: %v", count, local)
			}
			if java != binary {
				return
			}
			for _, o := range d.objects {
				for _, id := range o.references {
					d.object(id)
				}
			}
			arguments[3] += "/" + filepath.Base(paths[0])
			if wantInOrder(t, run(t, classes, java, arguments...).stdout, "Unable to create", "file exists"); !bytes.Equal(must(os.ReadFile(paths[0])), data) {
				t.Error("a dump has replaced another")
			}
		})
	}
}
