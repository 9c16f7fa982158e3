package classview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// Sections choose what to print besides the summary.
type Sections struct {
	Pool, Structure, Code bool
	// Methods keeps the code to those with these names, if it has any.
	Methods []string
}

type printer struct {
	*report.Printer
	*Class
	// expanded has the bootstrap methods that are in the tree already, and shown the constants.
	expanded, shown []bool
}

// Print writes a class for a person.
func (c *Class) Print(out *report.Printer, sections Sections) {
	p := printer{out, c, make([]bool, len(c.Pool.Bootstraps)), make([]bool, c.Pool.Count)}
	p.summary()
	if sections.Pool {
		p.constants()
	}
	if sections.Structure {
		p.structure()
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; sections.Code && m.Code != nil && (len(sections.Methods) == 0 || slices.Contains(sections.Methods, string(m.Name))) {
			p.code(m)
		}
	}
}

func declaration(modifiers []string, rest report.Text) string {
	return strings.Join(append(slices.Clip(modifiers), string(rest)), " ")
}

func (p printer) heading(format string, args ...any) {
	p.End()
	p.Line(report.Heading, format, args...)
}

func (p printer) fact(name string, values ...report.Text) {
	for _, value := range values {
		p.Put(report.Faint, "  %-12s", name).Line(report.Plain, "%s", value)
		name = ""
	}
}

func (p printer) summary() {
	const releaseBelowMajor = 44
	p.Line(report.Heading, "%s %s", declaration(p.Modifiers, report.Text(p.Kind)), p.Name)
	p.fact("from", report.Textf("%s, %s", p.Origin, report.Count(p.FileSize, "byte")))
	p.fact("version", report.Textf("%d.%d (Java %d)", p.Major, p.Minor, p.Major-releaseBelowMajor))
	if s := p.Structure; s != nil {
		p.fact("loader", report.Textf("%s, in %s", s.Loader, cmp.Or(s.Module, "its unnamed module")))
		p.fact("extends", s.Superclasses...)
		p.fact("implements", s.Interfaces...)
	} else {
		p.fact("extends", p.Super)
		p.fact("implements", p.Interfaces...)
	}
	if p.Error != "" {
		label := "cannot link"
		if p.Structure == nil {
			label = "cannot load"
		}
		for line := range strings.SplitSeq(string(p.Error), "\n") {
			p.Put(report.Bad, "  %-12s", label).Line(report.Plain, "%s", line)
			label = ""
		}
	}
}

// constants prints a tree for each constant that no other refers to.
func (p printer) constants() {
	pool := &p.Pool
	p.heading("Constant pool: %s of %s slots (%.2f%% full)", report.Number(pool.Count), report.Number(pool.Limit), 100*float64(pool.Count)/float64(pool.Limit))
	referred := make([]bool, pool.Count)
	mark := func(indices []classfile.Index) {
		for _, index := range indices {
			referred[index] = true
		}
	}
	for _, b := range pool.Bootstraps {
		mark(b)
	}
	for _, c := range pool.Constants {
		mark(c.Refs)
	}
	// The second round is for those that only a cycle, or an unused bootstrap method, refers to.
	for _, skipped := range [][]bool{referred, p.shown} {
		for _, c := range pool.Constants {
			if !skipped[c.Index] {
				p.tree(c.Index, "  ", "  ")
			}
		}
	}
}

func (p printer) tree(index classfile.Index, branch, trunk string) {
	const widest, deepest = 200, 120 // bytes of text, and of the trunk
	c := p.Pool.At(index)
	p.shown[index] = true
	value := clipTo(string(c.Value), widest)
	if c.Tag == classfile.TagUtf8.String() {
		value = report.Quote(string(value))
	}
	p.Put(report.Faint, "%s#%d ", branch, index).Put(report.Keyword, "%s ", c.Tag).Put(report.Plain, "%s", value)
	children := c.Refs
	if b := c.Bootstrap; b != nil && (p.expanded[*b] || len(trunk) > deepest) {
		p.Put(report.Faint, ", with bootstrap method %d", *b)
	} else if b != nil {
		p.Put(report.Faint, ", with bootstrap method %d:", *b)
		p.expanded[*b], children = true, slices.Concat(children, p.Pool.Bootstraps[*b])
	}
	p.End()
	for i, child := range children {
		if i == len(children)-1 {
			p.tree(child, trunk+"└─ ", trunk+"   ")
		} else {
			p.tree(child, trunk+"├─ ", trunk+"│  ")
		}
	}
}

func (p printer) structure() {
	s := cmp.Or(p.Structure, &Structure{})
	if s.Layout != nil {
		p.heading("Instance: %s", report.Count(int(s.InstanceSize), "byte"))
		p.Line(report.Faint, "  offset  size")
	}
	for _, part := range s.Layout {
		switch p.Put(report.Plain, "  %6d  %4d  ", part.Offset, part.Size); part.Holder {
		case "":
			p.Line(report.Faint, "%s", part.Name)
		case p.Name:
			p.Line(report.Plain, "%s %s", part.Type, part.Name)
		default:
			p.Put(report.Plain, "%s %s", part.Type, part.Name).Line(report.Faint, ", from %s", part.Holder)
		}
	}
	p.fields("Static fields", true)
	if s.Layout == nil {
		p.fields("Instance fields", false)
	}
	if len(p.Methods) > 0 {
		p.heading("Methods")
	}
	for _, m := range p.Methods {
		p.Put(report.Faint, "  %-18s", m.Dispatch).Line(report.Plain, "%s", declaration(m.Modifiers, m.Signature))
	}
	p.table("Virtual table", s.VTable)
	for _, table := range s.ITables {
		p.table("Interface table for "+string(table.Interface), table.Slots)
	}
}

func (p printer) fields(title string, static bool) {
	for _, f := range p.Fields {
		if slices.Contains(f.Modifiers, "static") != static {
			continue
		}
		if title != "" {
			p.heading("%s", title)
			title = ""
		}
		if p.Put(report.Plain, "  %s %s", declaration(f.Modifiers, f.Type), f.Name); f.Constant != 0 {
			p.Put(report.Plain, " = %s", p.Pool.At(f.Constant).Value)
		}
		p.End()
	}
}

func (p printer) table(title string, slots []report.Text) {
	if len(slots) > 0 {
		p.heading("%s", title)
	}
	for i, slot := range slots {
		p.Put(report.Faint, "  %4d  ", i).Line(report.Plain, "%s", slot)
	}
}

func (p printer) code(m *Method) {
	p.heading("%s", declaration(m.Modifiers, m.Signature))
	p.Line(report.Faint, "  %s, %s of code, %s, %s", m.Descriptor, report.Count(m.Code.Size, "byte"),
		report.Count(m.Code.MaxLocals, "local"), report.Count(m.Code.MaxStack, "stack slot"))
	for _, line := range m.Code.Lines {
		p.Line(report.Notable, "  %s", line.Summary())
		for _, in := range line.Instructions {
			p.Put(report.Faint, "  %6d  ", in.Offset)
			switch {
			case in.Meaning != "":
				p.Put(report.Keyword, "%-15s ", in.Op).Line(report.Plain, "%-7s %s", in.Operands, in.Meaning)
			case in.Operands != "":
				p.Put(report.Keyword, "%-15s ", in.Op).Line(report.Plain, "%s", in.Operands)
			default:
				p.Line(report.Keyword, "%s", in.Op)
			}
		}
	}
	for _, h := range m.Code.Handlers {
		p.Put(report.Notable, "  handler: ").Line(report.Plain, "from %d up to %d, %s goes to %d", h.Start, h.End, h.Type, h.Target)
	}
}

// Summary says what a line costs.
func (l Line) Summary() string {
	text := report.Count(len(l.Instructions), "instruction")
	if l.Number > 0 {
		text = fmt.Sprintf("line %d: %s", l.Number, text)
	}
	if l.Constants > 0 {
		text += ", " + report.Count(l.Constants, "constant")
	}
	if l.NewConstants < l.Constants {
		text += fmt.Sprintf(" (%d new)", l.NewConstants)
	}
	return text
}
