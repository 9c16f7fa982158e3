package parse

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/optimiser/ir"
)

func (p *Parser) constant(c facts.Constant) *ir.Value {
	if storage := ir.StorageOf(byte(c.Type)); c.Class == 0 {
		return p.Const(storage.Type(), storage.Narrow(int64(c.Bits)))
	}
	v := p.Object(int64(c.Number))
	v.Class = c.Class
	v.Flags |= ir.Exact | ir.NonNull
	return v
}

func (p *Parser) loadConstant(index classfile.Index) {
	var c facts.Constant
	resolved := false
	switch tag := p.pool.Tag(index); tag {
	case classfile.TagInteger, classfile.TagFloat:
		c, resolved = facts.Constant{Type: p.pool.ConstantKind(index), Bits: uint64(p.pool.Int(index))}, true
	case classfile.TagLong, classfile.TagDouble:
		c, resolved = facts.Constant{Type: p.pool.ConstantKind(index), Bits: uint64(p.pool.Long(index))}, true
	case classfile.TagClass:
		if class := p.facts.ResolveClass(p.class, index); class != nil {
			c, resolved = p.facts.Mirror(class)
		}
	default:
		c, resolved = p.facts.Literal(p.class, index)
	}
	if !resolved {
		p.deoptimise(abi.TrapUnlinked)
		return
	}
	p.push(p.constant(c))
}

// meta adds a read of a class or method structure.
func (p *Parser) meta(structure *ir.Value, field int32, storage ir.Storage) *ir.Value {
	v := p.NewValue(ir.OpMeta, storage.Type(), structure)
	v.Aux, v.Storage = int64(field), storage
	if storage == ir.Reference {
		v.Flags = ir.NonNull
	}
	return p.Add(v)
}

// mirrorOf returns the java.lang.Class of a class that has instances or running code.
func (p *Parser) mirrorOf(class *ir.Value) *ir.Value {
	if class.IsConst() && p.IsReachable() {
		if mirror, ok := p.facts.Mirror(p.facts.Class(abi.Offset(class.Aux))); ok {
			return p.constant(mirror)
		}
	}
	return p.meta(p.meta(class, abi.ClassMirror, ir.Int32), 0, ir.Reference)
}

// knownClassOfMirror returns the class that v is the mirror of, if that takes no load; or nil.
func (p *Parser) knownClassOfMirror(v *ir.Value) *ir.Value {
	if class := p.mirrored(v); class != nil {
		return p.Class(class.Self)
	}
	if v.Op == ir.OpMeta {
		return v.Args[0].Args[0]
	}
	return nil
}

// mirrored returns the class of a constant mirror, or nil.
func (p *Parser) mirrored(v *ir.Value) *facts.Class {
	if v.Op != ir.OpObject {
		return nil
	}
	return p.facts.Mirrored(int(v.Aux))
}

func (p *Parser) classOfMirror(v *ir.Value) *ir.Value {
	if class := p.knownClassOfMirror(v); class != nil {
		return class
	}
	return p.loadInjected(v, p.facts.Library().MirrorClass)
}

// loadInjected reads an int that the VM has added to an object. Java code never writes it.
func (p *Parser) loadInjected(object *ir.Value, offset int32) *ir.Value {
	return p.Add(p.access(ir.OpLoad, ir.Int32, ir.AliasInjected, int64(offset), object))
}

// declare gives a value what its descriptor says of it, as far as that takes no fact.
func (p *Parser) declare(v *ir.Value, descriptor string) *ir.Value {
	if len(descriptor) == 2 {
		v.Class = p.facts.Library().PrimitiveArrays[classfile.Kind(descriptor[1]).NewArrayType()]
	} else if descriptor == "Z" {
		v.Range = ir.Range{High: 1}
	} else if v.Type == ir.Int {
		v.Range = ir.StorageOf(descriptor[0]).Range()
	}
	return v
}

// declaredClass returns the class that a value's field, parameter or result was declared with, or nil.
// It costs a fact, so it is asked for only where it would help.
func (p *Parser) declaredClass(v *ir.Value) *facts.Class {
	var from *facts.Class
	descriptor := ""
	switch root := p.request.Method; {
	case v.Op == ir.OpLoad && v.Alias > ir.AliasInjected:
		field := p.facts.Field(abi.Offset(v.Alias))
		from, descriptor = field.Class(), field.Descriptor()
	case v.Op == ir.OpLoad && v.Alias == ir.ElementAlias(ir.Reference):
		if array := p.declaredClass(v.Args[0]); array != nil {
			return array.ComponentType()
		}
	case v.Op == ir.OpCall && p.Calls[v.Aux].Method != 0:
		m := p.facts.Method(p.Calls[v.Aux].Method)
		from, descriptor = m.Class(), classfile.Result(m.Descriptor())
	case v.Op == ir.OpParam:
		number := int64(1)
		if root.IsStatic() {
			number = 0
		}
		for param := range classfile.Params(root.Descriptor()) {
			if number++; number-1 == v.Aux {
				from, descriptor = root.Class(), param
			}
		}
	}
	if from == nil || descriptor == "Ljava/lang/Object;" || typeOf(descriptor) != ir.Ref {
		return nil
	}
	return p.facts.Named(from, classfile.ClassNameOf(descriptor))
}

// sharpen learns a value's declared class. The verifier does not vouch for interfaces.
func (p *Parser) sharpen(v *ir.Value) {
	if !p.TypeOf(v).Exact {
		if class := p.declaredClass(v); class != nil && !class.Element().IsInterface() {
			p.AssumeInstance(v, class.Self)
		}
	}
}
