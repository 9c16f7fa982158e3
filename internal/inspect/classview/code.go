package classview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// Code is a method's bytecode.
type Code struct {
	Size      int       `json:"size"`
	MaxStack  int       `json:"maxStack"`
	MaxLocals int       `json:"maxLocals"`
	Lines     []Line    `json:"lines"`
	Handlers  []Handler `json:"handlers,omitempty"`
}

// Line is a run of instructions from one line of source.
type Line struct {
	Number       int           `json:"number,omitempty"` // absent if the class file does not say
	Instructions []Instruction `json:"instructions"`
	// Constants counts those that the run needs, and NewConstants those of them that no earlier code does.
	Constants    int `json:"constants"`
	NewConstants int `json:"newConstants"`
}

// Instruction is a decoded instruction.
type Instruction struct {
	Offset   int             `json:"offset"`
	Op       string          `json:"op"`
	Operands string          `json:"operands,omitempty"`
	Constant classfile.Index `json:"constant,omitempty"`
	// Meaning is that of its constant, or the name of its local variable.
	Meaning report.Text `json:"meaning,omitempty"`
}

// Handler is a row of an exception table.
type Handler struct {
	Start  int         `json:"start"`
	End    int         `json:"end"`
	Target int         `json:"target"`
	Type   report.Text `json:"type"`
}

// DescribeCode decodes bytecode, which need not be valid. The result shares the class file's bytes.
func DescribeCode(pool classfile.Pool, body classfile.Code) *Code {
	code := &Code{Size: len(body.Bytecode), MaxStack: body.MaxStack, MaxLocals: body.MaxLocals}
	variables := map[int][]classfile.LocalVariable{}
	for v := range pool.LocalVariables(body) {
		variables[v.Slot] = append(variables[v.Slot], v)
	}
	for bci, length := 0, 0; bci < len(body.Bytecode); bci += length {
		in := Instruction{Offset: bci, Op: "invalid", Operands: fmt.Sprintf("0x%02x", body.Bytecode[bci])}
		if length = classfile.LengthAt(body.Bytecode, bci); length == 0 {
			length = len(body.Bytecode) // nothing after it can be found
		} else {
			in = describeInstruction(pool, body.Bytecode, bci, variables)
		}
		if number := max(pool.LineAt(body, bci), 0); bci == 0 || code.Lines[len(code.Lines)-1].Number != number {
			code.Lines = append(code.Lines, Line{Number: number})
		}
		line := &code.Lines[len(code.Lines)-1]
		line.Instructions = append(line.Instructions, in)
	}
	for i := range body.Handlers.Len() {
		h := body.Handlers.At(i)
		code.Handlers = append(code.Handlers, Handler{h.Start, h.End, h.Target, cmp.Or(Meaning(pool, h.CatchType), "any")})
	}
	return code
}

// At returns the instruction at an offset, or nil.
func (c *Code) At(offset int) *Instruction {
	for _, line := range c.Lines {
		if i, ok := slices.BinarySearchFunc(line.Instructions, offset, func(in Instruction, offset int) int { return in.Offset - offset }); ok {
			return &line.Instructions[i]
		}
	}
	return nil
}

func describeInstruction(pool classfile.Pool, bytecode []byte, bci int, variables map[int][]classfile.LocalVariable) Instruction {
	in := classfile.Decode(bytecode, bci)
	out := Instruction{Offset: bci, Op: in.Op.String(), Operands: operands(in, bytecode, bci)}
	if classfile.Opcode(bytecode[bci]) == classfile.OpWide {
		out.Op = "wide " + out.Op
	}
	if in.Op.Info().Form.HasConstant() {
		out.Constant, out.Meaning = in.Index(), Meaning(pool, in.Index())
	} else if in.Op.Has(classfile.FlagLoads | classfile.FlagStores) {
		// A variable's scope starts after the store that gives it its first value.
		for _, v := range variables[in.Local()] {
			if v.Start <= bci && bci < v.End || v.Start == bci+int(in.Length) && in.Op.Has(classfile.FlagStores) {
				out.Meaning = clip(pool.UTF8(v.Name))
			}
		}
	}
	return out
}

func operands(in classfile.Instruction, bytecode []byte, bci int) string {
	switch in.Op.Info().Form {
	case classfile.FormByte, classfile.FormShort:
		return strconv.Itoa(in.Value())
	case classfile.FormLocal:
		return strconv.Itoa(in.Local())
	case classfile.FormIncrement:
		return fmt.Sprintf("%d, %d", in.Local(), in.Value())
	case classfile.FormPoolByte, classfile.FormPool, classfile.FormCallSite:
		return "#" + strconv.Itoa(int(in.Index()))
	case classfile.FormInterface, classfile.FormMultiArray:
		return fmt.Sprintf("#%d, %d", in.Index(), in.Value())
	case classfile.FormArrayType:
		return classfile.NewArrayKind(in.Value()).String()
	case classfile.FormBranch, classfile.FormFarBranch:
		return strconv.Itoa(in.Target())
	case classfile.FormTableSwitch, classfile.FormLookupSwitch:
		var cases strings.Builder
		table := classfile.ReadSwitch(bytecode, bci)
		for i := range table.Len() {
			key, target := table.Case(i)
			fmt.Fprintf(&cases, "%d: %d, ", key, target)
		}
		return fmt.Sprintf("%sdefault: %d", &cases, table.Default)
	default:
		return ""
	}
}
