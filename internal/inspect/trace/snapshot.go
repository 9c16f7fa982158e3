package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/inspect/classview"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// How much of the machine a step shows.
const (
	deepest       = 512 // frames that are counted
	mostFrames    = 32
	mostObjects   = 16
	mostClasses   = 8
	mostVariables = 16 // of an object, an array or a class
	mostText      = 80 // characters of a string
)

// Step is the machine just before an instruction runs, or a native method.
type Step struct {
	Number      int                    `json:"step"`
	At          Microseconds           `json:"at"`
	Thread      report.Text            `json:"thread"`
	ThreadID    int64                  `json:"threadId"`
	Instruction *classview.Instruction `json:"instruction,omitempty"`
	// Frames has the innermost of Depth, which stops counting at 512.
	Frames  []Frame   `json:"frames"`
	Depth   int       `json:"depth"`
	Objects []Object  `json:"objects,omitempty"`
	Classes []Statics `json:"classes,omitempty"`
}

// Frame is an activation. Only stepped methods and the program's own show their slots.
type Frame struct {
	Method report.Text `json:"method"`
	// Native is set for a native method, and where the VM itself has called Java.
	Native bool       `json:"native,omitempty"`
	PC     int        `json:"pc"`
	Line   int        `json:"line,omitempty"`
	Locals []Variable `json:"locals,omitempty"`
	Stack  []Variable `json:"stack,omitempty"` // from the bottom

	listing *Listing
}

// Listing is a method's code.
type Listing struct {
	Method report.Text     `json:"method"`
	Code   *classview.Code `json:"code"`
}

// Variable is a local, an operand, a field or an element.
type Variable struct {
	Name   report.Text `json:"name,omitempty"`
	Value  report.Text `json:"value"`
	Object int         `json:"object,omitempty"` // that it refers to
}

// Object is an object that the frames or the classes lead to.
type Object struct {
	Number int         `json:"number"`
	Label  report.Text `json:"label"`
	Size   uint64      `json:"size"`
	Fields []Variable  `json:"fields,omitempty"`
	More   int         `json:"more,omitempty"` // fields or elements
}

// Statics is a class of the program in the method area.
type Statics struct {
	Class  report.Text `json:"class"`
	Stage  string      `json:"stage"`
	Fields []Variable  `json:"fields,omitempty"`
}

// camera takes one step's picture. It moves no objects.
type camera struct {
	*stepper
	t    *vm.Thread
	seen []heap.Ref // the objects to describe, in the order of their discovery
}

func (s *stepper) snapshot(t *vm.Thread) *Step {
	c, step := &camera{stepper: s, t: t}, &Step{}
	var classes []*vm.Class
	for f := range t.SteppedFrames {
		if f.Method != nil && f.Method.Traits.Has(methodarea.Hidden) && step.Depth > 0 {
			continue
		}
		if step.Depth++; step.Depth == deepest {
			break
		} else if step.Depth <= mostFrames {
			step.Frames = append(step.Frames, c.frame(f))
			if f.Method != nil && s.isOwn(f.Method.Class()) {
				classes = append(classes, f.Method.Class())
			}
		}
	}
	if top := step.Frames[0]; top.listing != nil {
		step.Instruction = top.listing.Code.At(top.PC)
	}
	for _, class := range slices.Backward(s.loaded[max(len(s.loaded)-mostClasses, 0):]) {
		classes = append(classes, class)
	}
	for i, class := range classes {
		if len(step.Classes) < mostClasses && !slices.Contains(classes[:i], class) {
			step.Classes = append(step.Classes, c.statics(class))
		}
	}
	slices.SortFunc(step.Classes, func(a, b Statics) int { return strings.Compare(string(a.Class), string(b.Class)) })
	for i := 0; i < len(c.seen); i++ {
		step.Objects = append(step.Objects, c.object(c.seen[i]))
	}
	slices.SortFunc(step.Objects, func(a, b Object) int { return a.Number - b.Number })
	return step
}

func (c *camera) frame(f vm.SteppedFrame) Frame {
	if f.Method == nil {
		return Frame{Method: "the VM", Native: true, PC: vm.NativeBCI}
	}
	m := f.Method
	frame := Frame{Method: report.Textf("%s.%s", m.Class().ExternalName(), m.Name()), Native: f.BCI == vm.NativeBCI, PC: f.BCI}
	if frame.Native {
		return frame
	}
	if frame.PC, frame.Line = m.DeclaredIndex(f.BCI), max(m.Line(f.BCI), 0); !c.isOwn(m.Class()) && !c.isNamed(m) {
		return frame
	}
	frame.listing = c.listingOf(m)
	locals, operands := f.Slots()
	for i, slot := range locals {
		if slot.Kind != classfile.Void {
			name, kind := localAt(m, i, frame.PC, slot.Kind)
			frame.Locals = append(frame.Locals, c.variable(name, kind, slot.Value))
		}
	}
	for i, slot := range operands {
		if slot.Kind != classfile.Void {
			frame.Stack = append(frame.Stack, c.variable("", slot.Kind, slot.Value))
		} else if i == 0 || operands[i-1].Kind.Slots() != 2 {
			frame.Stack = append(frame.Stack, Variable{Value: "?"})
		}
	}
	return frame
}

// localAt returns a local's name and declared kind, if the class file has them.
func localAt(m *vm.Method, slot, pc int, held classfile.Kind) (string, classfile.Kind) {
	pool := m.Class().Pool()
	for v := range pool.LocalVariables(m.DeclaredCode()) {
		if v.Slot == slot && v.Start <= pc && pc < v.End {
			if kind := classfile.KindOf(pool.UTF8(v.Descriptor)); kind.OnStack() == held { // nothing checks the table against the code
				return pool.UTF8(v.Name), kind
			}
		}
	}
	if slot == 0 && !m.IsStatic() {
		return "this", held
	}
	return strconv.Itoa(slot), held
}

func (c *camera) listingOf(m *vm.Method) *Listing {
	if c.listings[m] == nil {
		pool := m.Class().Pool()
		pool = classfile.NewPool(slices.Clone(pool.Data()), pool.Offsets()) // a listing may outlive its class
		code := classview.DescribeCode(pool, m.DeclaredCode())
		c.listings[m] = &Listing{report.Text(classfile.JavaMethod(m.Class().Name(), m.Name(), m.Descriptor())), code}
	}
	return c.listings[m]
}

func (c *camera) variable(name string, kind classfile.Kind, v vm.Value) Variable {
	out := Variable{Name: report.Clone(name)}
	switch kind {
	case classfile.Boolean:
		out.Value = report.Text(strconv.FormatBool(v.Bool()))
	case classfile.Char:
		out.Value = report.Text("'" + classfile.EncodeUTF16([]uint16{uint16(v.Int())}) + "'")
	case classfile.Long:
		out.Value = report.Textf("%dL", v.Long())
	case classfile.Float:
		out.Value = report.Text(classview.SpellFloat(float64(v.Float()), 32) + "f")
	case classfile.Double:
		out.Value = report.Text(classview.SpellFloat(v.Double(), 64))
	case classfile.Reference:
		if out.Value = "null"; v.Ref() != 0 {
			out.Value, out.Object = c.label(v.Ref()), c.numberOf(c.t, v.Ref())
			if len(c.seen) < mostObjects && !slices.Contains(c.seen, v.Ref()) {
				c.seen = append(c.seen, v.Ref())
			}
		}
	default:
		out.Value = report.Text(strconv.Itoa(int(v.Int())))
	}
	return out
}

func (c *camera) label(object heap.Ref) report.Text {
	class := c.t.ClassOf(object)
	if class == c.machine.StringClass() && vm.Get[heap.Ref](c.t, object, "value") != 0 {
		start := c.t.StringContents(object)
		more := len(start.Bytes) > mostText<<start.Coder
		start.Bytes = start.Bytes[:min(len(start.Bytes), mostText<<start.Coder)]
		units := start.Units()
		text := report.Quote(classfile.EncodeUTF16(units))
		if more {
			text += "…"
		}
		return text
	}
	name := classview.TypeName(class.Name())
	if class.IsHidden() {
		name = classfile.JavaName(class.DeclaredName())
	}
	return report.Textf("%s@%d", name[strings.LastIndexByte(name, '.')+1:], c.numberOf(c.t, object))
}

func (c *camera) object(object heap.Ref) Object {
	class := c.t.ClassOf(object)
	out := Object{Number: c.numberOf(c.t, object), Label: c.label(object), Size: c.t.Heap().SizeOf(object)}
	add := func(name string, kind classfile.Kind, offset uint64) {
		if len(out.Fields) == mostVariables {
			out.More++
		} else {
			out.Fields = append(out.Fields, c.variable(name, kind, c.t.Load(kind, object.Distance()+offset)))
		}
	}
	if class.IsArray() {
		kind, length := class.ComponentType().Kind, c.t.Length(object)
		for i := range min(length, mostVariables) {
			add("["+strconv.Itoa(i)+"]", kind, uint64(abi.ArrayData+i*kind.Size()))
		}
		out.More = length - len(out.Fields)
		return out
	}
	// Of the JDK's objects, the insides of collections and boxes are worth the room.
	boxed, _ := c.t.Unbox(object)
	for holder := class; holder != nil && (c.isOwn(holder) || class.Package() == "java/util" || boxed != classfile.Reference); holder = holder.Super() {
		for i := range holder.Fields() {
			if f := &holder.Fields()[i]; !f.IsStatic() {
				add(f.Name(), f.Kind, uint64(f.Offset))
			}
		}
	}
	return out
}

func (c *camera) statics(class *vm.Class) Statics {
	stages := [...]string{
		methodarea.Loaded: "loaded", methodarea.Linked: "linked", methodarea.Initialising: "initialising",
		methodarea.Initialised: "initialised", methodarea.Erroneous: "failed",
	}
	out := Statics{Class: report.Clone(class.ExternalName()), Stage: stages[class.Stage()]}
	for i := range class.Fields() {
		if f := &class.Fields()[i]; f.IsStatic() && len(out.Fields) < mostVariables {
			out.Fields = append(out.Fields, c.variable(f.Name(), f.Kind, c.t.Load(f.Kind, uint64(f.Offset))))
		}
	}
	return out
}
