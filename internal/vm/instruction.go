package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// linkInstruction links the instruction that a baseline frame is at, fills its cells if
// later executions may skip this, and returns the value that it is to use.
func (t *Thread) linkInstruction(f machineFrame) (uint64, error) {
	m, site := t.vm.area.Method(f.blob.Method), f.site()
	from, in := m.Class(), classfile.Decode(m.Code().Bytecode, int(site.BCI))
	var value abi.Offset
	var err error
	switch index := in.Index(); in.Op {
	case classfile.OpLdc, classfile.OpLdcW, classfile.OpLdc2W:
		constant, err := t.Constant(from, index)
		if err == nil {
			t.observeResolved(from, index)
		}
		return constant.word, err
	case classfile.OpGetfield, classfile.OpPutfield, classfile.OpGetstatic, classfile.OpPutstatic:
		value, err = t.linkFieldAccess(m, in.Op, index)
	case classfile.OpInvokedynamic:
		if value, err = t.linkDynamicCall(from, index, t.siteCells(f, m, site)); err == nil {
			t.observeResolved(from, index)
		}
	case classfile.OpInvokestatic, classfile.OpInvokespecial, classfile.OpInvokevirtual, classfile.OpInvokeinterface:
		value, err = t.linkCall(from, in.Op, index, func() abi.Offset { return t.siteCells(f, m, site) })
	default:
		value, err = t.linkClassUse(from, in.Op, index)
	}
	return uint64(value), err
}

// siteCells returns the offset of an instruction's own cells.
func (t *Thread) siteCells(f machineFrame, m *Method, site *code.Site) abi.Offset {
	if site.Cells != code.FarCells {
		return f.blob.Profile + 4*abi.Offset(site.Cells)
	}
	if epoch := t.vm.collections.count.Load(); t.far == nil || t.far.method != m || t.far.epoch != epoch {
		t.far = &farCells{m, epoch, map[int]abi.Offset{}}
		pool := m.Class().Pool()
		for far := range profile.Sites(&pool, m.Code().Bytecode) {
			t.far.at[far.BCI] = far.At
		}
	}
	return f.blob.Profile + t.far.at[int(site.BCI)]
}

// farCells is the layout of one huge method's profile, so that its thousands of sites do not
// each search for their place. A collection may unload the method, and so ends it.
type farCells struct {
	method *Method
	epoch  uint64
	at     map[int]abi.Offset // by bytecode index
}

func (t *Thread) resolveClassUse(from *Class, op classfile.Opcode, index classfile.Index) (*Class, error) {
	c, err := t.ResolveClass(from, index)
	if err == nil && op == classfile.OpNew && c.IsAbstract() {
		err = t.Throw(InstantiationError, c.ExternalName())
	}
	return c, err
}

func (t *Thread) linkClassUse(from *Class, op classfile.Opcode, index classfile.Index) (abi.Offset, error) {
	c, err := t.resolveClassUse(from, op, index)
	if err != nil {
		return 0, err
	}
	switch link := from.ClassLink(index); op {
	case classfile.OpNew:
		return c.Self, t.initialiseAndFill(c, &link.New, c.Self)
	case classfile.OpAnewarray:
		if c, err = t.ArrayOf(c); err != nil {
			return 0, err
		}
		link.Array.Store(c.Self)
	default:
	}
	return c.Self, nil
}

// initialiseAndFill initialises a class, and fills a cell once no thread needs to wait for that.
func (t *Thread) initialiseAndFill(c *Class, cell *abi.Offset, value abi.Offset) error {
	if err := t.Initialise(c); err != nil {
		return err
	}
	if cell != nil && c.Stage() == methodarea.Initialised {
		cell.Store(value)
	}
	return nil
}
