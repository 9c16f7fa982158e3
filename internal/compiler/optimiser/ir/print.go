package ir

import (
	"fmt"
	"strings"
)

// Name returns how v appears as an argument.
func (v *Value) Name() string {
	switch {
	case v == nil:
		return "_"
	case v.forward != nil:
		return v.Current().Name()
	case v.Op == OpObject:
		return fmt.Sprintf("object%d", v.Aux)
	case v.Op != OpConst:
		return fmt.Sprintf("v%d", v.ID)
	case v.Type == Ref:
		return "null"
	case v.Type.IsFloating():
		return fmt.Sprintf("%g%c", v.Float(), v.Type.String()[0])
	case v.Type == Long:
		return fmt.Sprintf("%dL", v.Aux)
	}
	return fmt.Sprint(v.Aux)
}

func names(values []*Value) string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = v.Name()
	}
	return strings.Join(all, " ")
}

func (v *Value) String() string {
	var text strings.Builder
	if v.Type != Void {
		fmt.Fprintf(&text, "v%d:%s = ", v.ID, v.Type)
	}
	text.WriteString(v.Op.String())
	if v.Storage != NoStorage {
		fmt.Fprintf(&text, ".%s", v.Storage)
	}
	if v.Form != FormPlain {
		fmt.Fprintf(&text, ".%s", [...]string{"", "length", "class", "mask", "overflow", "subtype", "instance", "scaled"}[v.Form])
	}
	if v.Cond != 0 {
		fmt.Fprintf(&text, " %s", v.Cond)
	}
	if len(v.Args) > 0 {
		fmt.Fprintf(&text, " %s", names(v.Args))
	}
	if v.Aux != 0 {
		fmt.Fprintf(&text, " [%d]", v.Aux)
	}
	if v.Op == OpGuard || v.Op == OpDeoptimise {
		fmt.Fprintf(&text, " (%s at %d)", v.Origin.Reason, v.Origin.BCI)
	}
	for s := v.State; s != nil; s = s.Outer {
		fmt.Fprintf(&text, " @%d{%s}", s.BCI, names(s.Values))
	}
	for _, object := range v.Objects {
		fmt.Fprintf(&text, " %s={%s}", object.Virtual.Name(), names(object.Values))
	}
	return text.String()
}

func blockNames(blocks []*Block) string {
	var text strings.Builder
	for _, b := range blocks {
		fmt.Fprintf(&text, " b%d", b.ID)
	}
	return text.String()
}

func (f *Func) String() string {
	var text strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "b%d: x%.3g", b.ID, b.Frequency)
		if b.IsHeader() {
			text.WriteString(" loop")
		}
		if len(b.Preds) > 0 {
			fmt.Fprintf(&text, " from%s", blockNames(b.Preds))
		}
		text.WriteByte('\n')
		for _, v := range b.Phis {
			fmt.Fprintf(&text, "  %s\n", v)
		}
		for _, v := range b.Values {
			fmt.Fprintf(&text, "  %s\n", v)
		}
		fmt.Fprintf(&text, "  %s%s\n", b.Control, blockNames(b.Succs))
	}
	return text.String()
}
