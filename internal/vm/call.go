package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/bridge"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/stacks"
)

// exit is a point where Java code left for Go, and Go called Java again.
type exit struct {
	sp     uintptr
	native *Method
}

// Call runs exactly the given method, whose class must be initialised if it is static.
// The receiver is the first argument. Arguments are not checked against the descriptor.
func (t *Thread) Call(m *Method, args ...Value) (Value, error) {
	for i, arg := range args {
		t.block.Args[i] = arg.word
	}
	word, err := t.CallWords(m)
	return Word(m.Result, word), err
}

// CallWords is Call with the arguments already in the thread block's Args.
func (t *Thread) CallWords(m *Method) (uint64, error) { return t.callCells(m.Cells) }

func (t *Thread) callCells(cells abi.Offset) (uint64, error) {
	block := t.block
	outer := exit{block.SP, t.native}
	if outer.sp < block.StackLimit-stacks.Reserved {
		return 0, t.throwStackOverflow()
	}
	t.exits, t.native, block.Callee = append(t.exits, outer), nil, cells
	t.vm.world.order.pass()
	bridge.Call(block, t.vm.runtime.entries, t.serveFunc)
	t.vm.world.order.pass()
	t.exits, t.native, block.SP = t.exits[:len(t.exits)-1], outer.native, outer.sp
	if t.samples.tied && len(t.exits) == 0 {
		t.untie()
	}
	if err := t.unwound; err != nil {
		t.unwound = nil
		return 0, err
	}
	return block.Result, nil
}

// FindMethod returns a method that a class declares or inherits, or throws NoSuchMethodError.
func (t *Thread) FindMethod(c *Class, name, descriptor string) (*Method, error) {
	signature := methodarea.Sign(name, descriptor)
	if m := c.LookupMethod(signature); m != nil {
		return m, nil
	}
	return nil, t.throwNoSuchMethod(c, signature)
}

// CallStatic initialises a class of the bootstrap loader and calls one of its static methods.
func (t *Thread) CallStatic(class, name, descriptor string, args ...Value) (Value, error) {
	var m *Method
	if err := t.keeping(args, func() error {
		c, err := t.InitialisedBootClass(class)
		if err == nil {
			m, err = t.FindMethod(c, name, descriptor)
		}
		return err
	}); err != nil {
		return Value{}, err
	}
	return t.Call(m, args...)
}

// CallSpecial calls the method that a class declares or inherits, whatever the class of
// the receiver, which is the first argument.
func (t *Thread) CallSpecial(c *Class, name, descriptor string, args ...Value) (Value, error) {
	m, err := t.FindMethod(c, name, descriptor)
	if err != nil {
		return Value{}, err
	}
	return t.Call(m, args...)
}

// CallMethod calls the method of that name that the receiver's class has.
func (t *Thread) CallMethod(receiver heap.Ref, name, descriptor string, args ...Value) (Value, error) {
	if receiver == 0 {
		return Value{}, t.Throw(NullPointerException, "")
	}
	var room [8]Value
	return t.CallSpecial(t.ClassOf(receiver), name, descriptor, append(append(room[:0], Object(receiver)), args...)...)
}

// CallVirtual dispatches on the receiver, which is the first argument, is not null, and
// is an instance of the method's class.
func (t *Thread) CallVirtual(resolved *Method, args ...Value) (Value, error) {
	m, err := t.Select(t.ClassOf(args[0].Ref()), resolved)
	if err != nil {
		return Value{}, err
	}
	return t.Call(m, args...)
}

// Construct makes an instance of a class of the bootstrap loader with a constructor.
func (t *Thread) Construct(class, descriptor string, args ...Value) (heap.Ref, error) {
	var c *Class
	if err := t.keeping(args, func() (err error) {
		c, err = t.BootClass(class)
		return err
	}); err != nil {
		return 0, err
	}
	constructor, err := t.FindMethod(c, "<init>", descriptor)
	if err != nil {
		return 0, err
	}
	return t.ConstructWith(constructor, args...)
}

// ConstructWith makes an instance of a constructor's class and runs the constructor.
func (t *Thread) ConstructWith(constructor *Method, args ...Value) (heap.Ref, error) {
	defer t.Release(t.Mark())
	object := t.Hold(0)
	if err := t.keeping(args, func() error {
		made, err := t.New(constructor.Class())
		object.Set(made)
		return err
	}); err != nil {
		return 0, err
	}
	var room [8]Value
	if _, err := t.Call(constructor, append(append(room[:0], Object(object.Ref())), args...)...); err != nil {
		return 0, err
	}
	return object.Ref(), nil
}
