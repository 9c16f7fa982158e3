package vm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

const addedModulesProperty = "jdk.module.addmods.0"

// moduleKey names the boot layer that the options ask for. It is zero if that depends on more
// than the JDK, or if making it may print something.
func (vm *VM) moduleKey() uint32 {
	o := &vm.options
	key := "modules"
	if o.SystemAssertions || len(o.Assertions) > 0 {
		key += fmt.Sprint(o.SystemAssertions, o.Assertions) // enums keep their assertion status
	}
	for _, p := range o.Properties {
		switch {
		case p.Key == "jdk.module.main", p.Key == addedModulesProperty && p.Value == "ALL-DEFAULT":
			key += " " + p.Key + "=" + p.Value
		case p.Key == "jdk.module.main.class":
		case strings.HasPrefix(p.Key, "jdk.module."), strings.HasPrefix(p.Key, "jdk.system.module."):
			return 0
		}
	}
	return methodarea.HashName(key) | 1
}

func (r *moduleRegistry) named() []*Module {
	return slices.DeleteFunc(slices.Collect(r.All), func(m *Module) bool { return !m.IsNamed() })
}

// areArchivable reports whether the boot layer was made without a warning.
func (r *moduleRegistry) areArchivable() bool {
	return !slices.ContainsFunc(r.named(), func(m *Module) bool { return strings.HasPrefix(m.Name, "jdk.incubator.") })
}

// The flags of modules and packages in a table.
const (
	flagOpen = 1 << iota
	flagReadsUnnamed
	flagToAll
	flagToUnnamed
)

func flagIf(set bool, flag uint64) uint64 {
	if set {
		return flag
	}
	return 0
}

// encode returns a table of modules whose objects have the given places in the snapshot.
func (r *moduleRegistry) encode(modules []*Module, places []heap.Ref) (table []byte) {
	number := func(n uint64) { table = binary.AppendUvarint(table, n) }
	text := func(s string) {
		number(uint64(len(s)))
		table = append(table, s...)
	}
	list := func(members []*Module) {
		members = slices.DeleteFunc(slices.Clone(members), func(m *Module) bool { return !m.IsNamed() })
		number(uint64(len(members)))
		for _, m := range members {
			number(uint64(slices.Index(modules, m)))
		}
	}
	number(uint64(len(modules)))
	for i, m := range modules {
		number(uint64(places[i]))
		number(flagIf(m.open, flagOpen) | flagIf(m.readsUnnamed, flagReadsUnnamed))
		text(m.Name)
		text(m.Version)
		text(m.Location)
	}
	for _, m := range modules {
		list(m.reads)
		number(uint64(len(m.loader.packages)))
		for name, p := range m.loader.packages {
			if p.module == m {
				text(name)
				number(flagIf(p.toAll, flagToAll) | flagIf(p.toUnnamed, flagToUnnamed))
				list(p.qualifiedExportees)
			}
		}
		text("")
	}
	return table
}

// moduleTable reads what encode wrote. Its strings stay in the layer.
type moduleTable struct {
	bytes   []byte
	modules []*Module
}

func (d *moduleTable) number() uint64 {
	n, size := binary.Uvarint(d.bytes)
	d.bytes = d.bytes[size:]
	return n
}

func (d *moduleTable) text() string {
	size := d.number()
	s := region.BytesString(d.bytes[:size])
	d.bytes = d.bytes[size:]
	return s
}

func (d *moduleTable) list() []*Module {
	members := make([]*Module, d.number())
	for i := range members {
		members[i] = d.modules[d.number()]
	}
	return members
}

// DefineArchivedModules makes the VM's side of the boot layer that came with the cache. The
// library's own threads may be loading classes, and must see java.base with its packages.
func (t *Thread) DefineArchivedModules() error {
	r, d := &t.vm.modules, &moduleTable{bytes: t.vm.saved.archives.moduleTable}
	d.modules = make([]*Module, d.number())
	roots := make([]abi.Offset, len(d.modules))
	for i := range d.modules {
		object, flags := heap.Ref(d.number()), d.number()
		l, err := t.LoaderOf(Get[heap.Ref](t, object, "loader"))
		if err != nil {
			return err
		}
		m := r.base
		if name := d.text(); name != javaBase {
			m = r.newModule(l, name)
		}
		if roots[i], err = t.newRoot(l.unit, object); err != nil {
			return err
		}
		m.open, m.readsUnnamed, m.Version, m.Location = flags&flagOpen != 0, flags&flagReadsUnnamed != 0, d.text(), d.text()
		*heap.Field[uint32](t.heap, object, t.ClassOf(object).Injected), d.modules[i] = m.id, m
	}
	r.mu.Lock()
	for i, m := range d.modules {
		m.object, m.reads = roots[i], d.list()
		if packages := d.number(); len(m.loader.packages) == 0 {
			m.loader.packages = make(map[string]*modulePackage, packages)
		}
		for name := d.text(); name != ""; name = d.text() {
			flags := d.number()
			m.loader.packages[name] = &modulePackage{m, flags&flagToAll != 0, flags&flagToUnnamed != 0, d.list()}
		}
	}
	r.mu.Unlock()
	t.moveEarlyClassesInto(t.ModuleObject(r.base))
	return t.consumeModuleProperties()
}

// consumeModuleProperties removes what the library does when it makes the boot layer itself.
func (t *Thread) consumeModuleProperties() error {
	if _, given := t.vm.options.Property(addedModulesProperty); !given {
		return nil
	}
	name, err := t.NewString(addedModulesProperty)
	if err == nil {
		_, err = t.CallStatic("java/lang/System", "clearProperty", "(Ljava/lang/String;)Ljava/lang/String;", Object(name))
	}
	return err
}
