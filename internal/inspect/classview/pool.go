package classview

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// Pool is a constant pool.
type Pool struct {
	// Count is the class file's constant_pool_count: slot 0 is unused, and a long or a double takes two.
	Count      int         `json:"count"`
	Limit      int         `json:"limit"`
	Constants  []Constant  `json:"constants"`
	Bootstraps []Bootstrap `json:"bootstraps,omitempty"`

	positions []int // in Constants, by index
}

// Constant is an entry of the pool.
type Constant struct {
	Index classfile.Index   `json:"index"`
	Tag   string            `json:"tag"`
	Refs  []classfile.Index `json:"refs,omitempty"`
	// Bootstrap is a dynamic constant's position in the pool's Bootstraps.
	Bootstrap *int `json:"bootstrap,omitempty"`
	// Value is a Utf8 constant's own text, and what any other means in Java's notation.
	Value report.Text `json:"value"`
}

// Bootstrap is a bootstrap method's handle, followed by its arguments.
type Bootstrap []classfile.Index

// At returns the constant with an index, or nil if there is none.
func (p *Pool) At(index classfile.Index) *Constant {
	if int(index) >= len(p.positions) || p.positions[index] == 0 {
		return nil
	}
	return &p.Constants[p.positions[index]-1]
}

func describePool(file *classfile.File) Pool {
	pool := file.Pool
	p := Pool{Count: pool.Len(), Limit: math.MaxUint16, Constants: make([]Constant, 0, pool.Len()), positions: make([]int, pool.Len())}
	for _, b := range pool.Bootstraps(file.Attributes) {
		p.Bootstraps = append(p.Bootstraps, slices.AppendSeq(Bootstrap{b.Method}, b.Args.All()))
	}
	for index := range classfile.Index(pool.Len()) {
		tag := pool.Tag(index)
		if tag == classfile.TagNone {
			continue
		}
		c := Constant{Index: index, Tag: tag.String(), Value: Meaning(pool, index)}
		switch first, second := pool.Operands(index); {
		case tag == classfile.TagDynamic || tag == classfile.TagInvokeDynamic:
			c.Bootstrap, c.Refs = new(int(first)), []classfile.Index{second}
		case second != 0:
			c.Refs = []classfile.Index{first, second}
		case first != 0:
			c.Refs = []classfile.Index{first}
		case tag == classfile.TagUtf8:
			c.Value = report.Text(pool.UTF8(index))
		}
		p.Constants = append(p.Constants, c)
		p.positions[index] = len(p.Constants)
	}
	return p
}

var handleKinds = [...]string{
	classfile.RefGetField: "getField", classfile.RefGetStatic: "getStatic", classfile.RefPutField: "putField",
	classfile.RefPutStatic: "putStatic", classfile.RefInvokeVirtual: "invokeVirtual", classfile.RefInvokeStatic: "invokeStatic",
	classfile.RefInvokeSpecial: "invokeSpecial", classfile.RefNewInvokeSpecial: "newInvokeSpecial", classfile.RefInvokeInterface: "invokeInterface",
}

// Meaning spells a constant in Java's notation, with its descriptor decoded. It is empty for
// a Utf8 constant, and for an index that names nothing.
func Meaning(pool classfile.Pool, index classfile.Index) report.Text {
	var text string
	switch pool.Tag(index) {
	case classfile.TagInteger:
		text = strconv.Itoa(int(pool.Int(index)))
	case classfile.TagLong:
		text = strconv.FormatInt(pool.Long(index), 10)
	case classfile.TagFloat:
		text = SpellFloat(float64(pool.Float(index)), 32)
	case classfile.TagDouble:
		text = SpellFloat(pool.Double(index), 64)
	case classfile.TagString:
		return report.Quote(string(clip(pool.StringValue(index))))
	case classfile.TagClass:
		text = TypeName(pool.ClassName(index))
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		class, name, descriptor := pool.MemberRef(index)
		text = spellMember(TypeName(pool.ClassName(class))+"."+name, descriptor)
	case classfile.TagNameAndType:
		// One that no other constant uses has not been checked, so it cannot be decoded.
		name, descriptor := pool.NameAndType(index)
		text = string(clip(name)) + ":" + string(clip(descriptor))
	case classfile.TagMethodType:
		text = spellMember("", pool.MethodType(index))
	case classfile.TagMethodHandle:
		kind, member := pool.MethodHandle(index)
		text = handleKinds[kind] + " " + string(Meaning(pool, member))
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		_, name, descriptor := pool.Dynamic(index)
		text = spellMember(name, descriptor)
	default:
	}
	return clip(text)
}

// SpellFloat returns the shortest digits that mean a float or a double, given its bits.
func SpellFloat(value float64, bits int) string {
	switch text := strconv.FormatFloat(value, 'g', -1, bits); {
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case !strings.ContainsAny(text, ".eN"):
		return text + ".0"
	default:
		return text
	}
}

// TypeName spells the internal name of a class or an array class as source does.
func TypeName(internal string) string {
	if classfile.Dimensions(internal) > 0 {
		return classfile.JavaType(internal)
	}
	return classfile.JavaName(internal)
}

func spellMember(name, descriptor string) string {
	if descriptor[0] == '(' {
		return classfile.JavaMethod("", name, descriptor)
	}
	return classfile.JavaType(descriptor) + " " + name
}

// costs counts the constants that each line of code needs, directly or through others.
type costs struct {
	pool    *Pool
	seenBy  []*Line // the last that needed each constant
	visits  int
	pending []classfile.Index
}

func newCosts(pool *Pool) *costs { return &costs{pool: pool, seenBy: make([]*Line, pool.Count)} }

// mostVisits is thousands of times what the JDK's largest class takes.
const mostVisits = 100_000_000

func (c *costs) count(code *Code) error {
	for i := range code.Lines {
		line := &code.Lines[i]
		for _, in := range line.Instructions {
			c.pending = append(c.pending, in.Constant)
		}
		for len(c.pending) > 0 {
			last := len(c.pending) - 1
			constant := c.pool.At(c.pending[last])
			if c.pending, c.visits = c.pending[:last], c.visits+1; c.visits > mostVisits {
				return errors.New("its lines refer to constants more than 100 million times in all, which is too many to show")
			}
			if constant == nil || c.seenBy[constant.Index] == line {
				continue
			}
			if line.Constants++; c.seenBy[constant.Index] == nil {
				line.NewConstants++
			}
			c.seenBy[constant.Index], c.pending = line, append(c.pending, constant.Refs...)
			if constant.Bootstrap != nil {
				c.pending = append(c.pending, c.pool.Bootstraps[*constant.Bootstrap]...)
			}
		}
	}
	return nil
}
