package modules

import (
	"encoding/binary"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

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

// Encode returns a table of named modules, with the edges among them, for [Graph.Restore] in a later
// run. Their objects will be at the given places.
func Encode(modules []*Module, places []abi.Ref) (table []byte) {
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
		number(uint64(len(m.Namespace.packages)))
		for name, p := range m.Namespace.packages {
			if p.module == m {
				text(name)
				number(flagIf(p.toAll, flagToAll) | flagIf(p.toUnnamed, flagToUnnamed))
				list(p.to)
			}
		}
		text("")
	}
	return table
}

// decoder reads what Encode wrote. Its strings stay in the table.
type decoder struct {
	bytes   []byte
	modules []*Module
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.bytes)
	d.bytes = d.bytes[size:]
	return n
}

func (d *decoder) text() string {
	size := d.number()
	s := region.BytesString(d.bytes[:size])
	d.bytes = d.bytes[size:]
	return s
}

func (d *decoder) list() []*Module {
	members := make([]*Module, d.number())
	for i := range members {
		members[i] = d.modules[d.number()]
	}
	return members
}

// Restore defines the modules of a table, which must last as long as the graph. adopt returns the
// loader of a module's object, and a root that holds the object. Other threads see all the modules
// with their packages, or none.
func (g *Graph) Restore(table []byte, adopt func(object abi.Ref) (*Namespace, abi.Offset, error)) ([]*Module, error) {
	type heading struct {
		namespace               *Namespace
		root                    abi.Offset
		flags                   uint64
		name, version, location string
	}
	d := &decoder{bytes: table}
	headings := make([]heading, d.number())
	for i := range headings {
		n, root, err := adopt(abi.Ref(d.number()))
		if err != nil {
			return nil, err
		}
		headings[i] = heading{n, root, d.number(), d.text(), d.text(), d.text()}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	d.modules = make([]*Module, len(headings))
	for i, h := range headings {
		m := g.add(h.namespace, h.name)
		m.Object, m.Version, m.Location = h.root, h.version, h.location
		m.open, m.readsUnnamed, d.modules[i] = h.flags&flagOpen != 0, h.flags&flagReadsUnnamed != 0, m
	}
	for _, m := range d.modules {
		m.reads = d.list()
		if packages := d.number(); m.Namespace.packages == nil {
			m.Namespace.packages = make(map[string]*namedPackage, packages)
		}
		for name := d.text(); name != ""; name = d.text() {
			flags := d.number()
			m.Namespace.packages[name] = &namedPackage{m, flags&flagToAll != 0, flags&flagToUnnamed != 0, d.list()}
		}
	}
	return d.modules, nil
}
