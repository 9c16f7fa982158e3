package verify

import (
	"fmt"
	"strings"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

// DescribeNull returns the message of a NullPointerException that the
// instruction at bci raised (JEP 358), in modified UTF-8. It reports false if that
// instruction dereferences nothing or calls a constructor, as it does when the
// program made the exception itself. The code may have subroutines.
func DescribeNull(m Method, bci int) (string, bool) {
	in := cf.Decode(m.Code.Bytecode, bci)
	action := failedAction(m.Pool, in)
	if action == "" {
		return "", false
	}
	// Whatever is dereferenced is the instruction's deepest operand.
	pops, _ := m.Pool.StackEffect(in)
	d := describer{Method: m, states: traceSources(m)}
	source, ok := d.sourceOf(bci, pops-1)
	if !ok {
		return action, true
	}
	subject := ` because "`
	if op := cf.Opcode(m.Code.Bytecode[source]); op.Has(cf.FlagInvokes) && op != cf.OpInvokedynamic {
		subject = ` because the return value of "`
	}
	if !d.describe(bci, pops-1, maxDetail) {
		return action, true
	}
	return action + subject + d.text.String() + `" is null`, true
}

func failedAction(pool cf.Pool, in cf.Instruction) string {
	switch op := in.Op; {
	case cf.OpIaload <= op && op <= cf.OpSaload:
		return "Cannot load from " + elementName(op) + " array"
	case cf.OpIastore <= op && op <= cf.OpSastore:
		return "Cannot store to " + elementName(op) + " array"
	}
	switch in.Op {
	case cf.OpArraylength:
		return "Cannot read the array length"
	case cf.OpAthrow:
		return "Cannot throw exception"
	case cf.OpMonitorenter:
		return "Cannot enter synchronized block"
	case cf.OpMonitorexit:
		return "Cannot exit synchronized block"
	case cf.OpGetfield:
		_, name, _ := pool.MemberRef(in.Index())
		return `Cannot read field "` + name + `"`
	case cf.OpPutfield:
		_, name, _ := pool.MemberRef(in.Index())
		return `Cannot assign field "` + name + `"`
	case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokeinterface:
		if _, name, _ := pool.MemberRef(in.Index()); name != "<init>" {
			return `Cannot invoke "` + methodName(pool, in.Index()) + `"`
		}
	}
	return ""
}

func elementName(op cf.Opcode) string {
	switch op.Kind() {
	case cf.Reference:
		return "object"
	case cf.Byte:
		return "byte/boolean"
	}
	return op.Kind().String()
}

func qualifiedName(pool cf.Pool, ref cf.Index) string {
	class, name, _ := pool.MemberRef(ref)
	owner := cf.JavaName(pool.ClassName(class))
	if owner == "java.lang.Object" || owner == "java.lang.String" {
		owner = strings.TrimPrefix(owner, "java.lang.")
	}
	return owner + "." + name
}

func methodName(pool cf.Pool, ref cf.Index) string {
	var params []string
	for param := range cf.Params(pool.Descriptor(ref)) {
		// HotSpot shortens parameters by prefix, so StringBuilder loses its package too.
		name := cf.JavaType(param)
		if strings.HasPrefix(name, "java.lang.Object") || strings.HasPrefix(name, "java.lang.String") {
			name = strings.TrimPrefix(name, "java.lang.")
		}
		params = append(params, name)
	}
	return qualifiedName(pool, ref) + "(" + strings.Join(params, ", ") + ")"
}

const (
	maxDetail     = 5       // fields and array elements shown in a chain
	maxExpression = 1 << 16 // bytes; shared subexpressions could otherwise multiply
)

// describer spells the expression that produced a stack slot.
type describer struct {
	Method
	states []sourceState
	text   strings.Builder
}

// sourceOf returns the instruction that pushed a slot, counted from the top of the stack before bci.
func (d *describer) sourceOf(bci, slot int) (int, bool) {
	s := d.states[bci].stack
	for ; s != nil && slot > 0; slot-- {
		s = s.below
	}
	if s == nil || s.bci == severalSources {
		return 0, false
	}
	return s.bci, true
}

// describe writes the expression for a slot, or writes nothing and reports false.
func (d *describer) describe(bci, slot, detail int) bool {
	source, ok := d.sourceOf(bci, slot)
	if !ok || detail == 0 || d.text.Len() > maxExpression {
		return false
	}
	switch in := cf.Decode(d.Code.Bytecode, source); {
	case in.Op.Has(cf.FlagLoads) && in.Op != cf.OpIinc && (in.Op.Kind() == cf.Int || in.Op.Kind() == cf.Reference):
		d.text.WriteString(d.localName(in.Local(), source, !d.states[bci].wrote(in.Local())))
	case in.Op == cf.OpAconstNull:
		d.text.WriteString("null")
	case cf.OpIconstM1 <= in.Op && in.Op <= cf.OpIconst5, in.Op == cf.OpBipush, in.Op == cf.OpSipush:
		fmt.Fprint(&d.text, in.Value())
	case in.Op == cf.OpIaload || in.Op == cf.OpAaload:
		d.describeOr("<array>", source, 1, detail-1)
		d.text.WriteByte('[')
		d.describeOr("...", source, 0, detail)
		d.text.WriteByte(']')
	case in.Op == cf.OpGetstatic:
		d.text.WriteString(qualifiedName(d.Pool, in.Index()))
	case in.Op == cf.OpGetfield:
		if d.describe(source, 0, detail-1) {
			d.text.WriteByte('.')
		}
		_, name, _ := d.Pool.MemberRef(in.Index())
		d.text.WriteString(name)
	case in.Op.Has(cf.FlagInvokes) && in.Op != cf.OpInvokedynamic:
		d.text.WriteString(methodName(d.Pool, in.Index()))
	default:
		return false
	}
	return true
}

func (d *describer) describeOr(unknown string, bci, slot, detail int) {
	if !d.describe(bci, slot, detail) {
		d.text.WriteString(unknown)
	}
}

func (d *describer) localName(local, bci int, unwritten bool) string {
	for v := range d.Pool.LocalVariables(d.Code) {
		// HotSpot counts the end of a variable's scope as inside it.
		if v.Slot == local && v.Start <= bci && bci <= v.End {
			return d.Pool.UTF8(v.Name)
		}
	}
	if unwritten {
		slot, number := 0, 1
		if !d.Static {
			if local == 0 {
				return "this"
			}
			slot++
		}
		for param := range cf.Params(d.Descriptor) {
			if slot += cf.KindOf(param).Slots(); local < slot {
				return fmt.Sprintf("<parameter%d>", number)
			}
			number++
		}
	}
	return fmt.Sprintf("<local%d>", local)
}
