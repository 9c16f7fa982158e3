package classfile

const badIndex = "Invalid constant pool index %d"

func (p *parser) readPool() {
	p.need(3)
	count := int(p.u2())
	if count == 0 {
		p.fail("Illegal constant pool size %d", count)
	}
	data, offsets := p.Data, make([]uint32, count)
	p.Pool = NewPool(data, offsets)
	for i := 1; i < count; i++ {
		// Each entry is followed by at least one byte, so the next tag is there.
		at := p.at
		tag := Tag(data[at])
		if !tag.known() || p.Major < uint16(tags[tag].since) {
			p.badTag(tag)
		}
		offsets[i] = at
		size := 1 + uint32(tags[tag].size)
		switch tag {
		case TagUtf8:
			p.need(size)
			size += uint32(u2(data, at+1))
		case TagLong, TagDouble:
			if i++; i == count {
				p.fail("Invalid constant pool entry %d", i-1)
			}
		case TagModule, TagPackage:
			p.moduleOnlyAt = Index(i)
		}
		p.need(size + 1)
		p.at += size
		if tag == TagUtf8 && p.strict && !validUTF8(p.Pool.UTF8(Index(i)), p.Major < java1_4) {
			p.fail("Illegal UTF8 string in constant pool")
		}
	}
	// A module descriptor is refused once its flags have been read.
	if !p.strict || p.moduleOnlyAt != 0 {
		return
	}
	p.passed = make([]textRule, count)
	for i := 1; i < count; i++ {
		p.checkLinks(Index(i))
	}
	for i := 1; i < count; i++ {
		p.checkContents(Index(i))
	}
}

func (p *parser) badTag(tag Tag) {
	if !tag.known() || tag == TagModule || tag == TagPackage {
		p.fail("Unknown constant tag %d", tag)
	}
	p.fail("Class file version does not support constant tag %d", tag)
}

// checkLinks checks that a constant refers to constants of the right kinds.
func (p *parser) checkLinks(i Index) {
	switch pool := &p.Pool; pool.Tag(i) {
	case TagClass, TagString, TagMethodType:
		p.require(pool.first(i), TagUtf8, badIndex)
	case TagNameAndType:
		p.require(pool.first(i), TagUtf8, badIndex)
		p.require(pool.second(i), TagUtf8, badIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		p.require(pool.first(i), TagClass, badIndex)
		p.require(pool.second(i), TagNameAndType, badIndex)
	case TagDynamic, TagInvokeDynamic:
		p.require(pool.second(i), TagNameAndType, badIndex)
		p.bootstraps = max(p.bootstraps, 1+int(pool.first(i)))
	case TagMethodHandle:
		p.checkHandleLink(i)
	}
}

func (p *parser) checkHandleLink(i Index) {
	kind, member := p.Pool.MethodHandle(i)
	if member == 0 || int(member) >= p.Pool.Len() {
		p.fail(badIndex, member)
	}
	tag := p.Pool.Tag(member)
	ok, wanted := tag == TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		ok, wanted = tag == TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	case RefInvokeStatic, RefInvokeSpecial:
		ok = ok || tag == TagInterfaceMethodref && p.Major >= java8
	case RefInvokeInterface:
		ok, wanted = tag == TagInterfaceMethodref, "an interface method"
	default:
		p.fail("Bad method handle kind at constant pool index %d", i)
	}
	if !ok {
		p.refuse(ClassFormatError, badIndex+" in class file %s (not %s)", member, p.name, wanted)
	}
}

// checkContents checks the names and descriptors that a constant leads to.
func (p *parser) checkContents(i Index) {
	const badMethodName = "Bad method name at constant pool index %d"
	pool := &p.Pool
	switch tag := pool.Tag(i); tag {
	case TagClass:
		p.checkName(pool.first(i), className)
	case TagMethodType:
		p.checkDescriptor(0, pool.first(i), methodDescriptor)
	case TagNameAndType:
		name, descriptor := pool.first(i), pool.second(i)
		for _, text := range [...]Index{descriptor, name} {
			if pool.UTF8(text) == "" {
				p.refuse(ClassFormatError, "Illegal zero length constant pool entry at %d in class %s", text, p.name)
			}
		}
		if isMethodDescriptor(pool.UTF8(descriptor)) {
			p.checkName(name, methodName)
			p.checkDescriptor(name, descriptor, methodDescriptor)
		} else {
			p.checkName(name, fieldName)
			p.checkDescriptor(name, descriptor, fieldDescriptor)
		}
	case TagFieldref, TagDynamic:
		if name, descriptor := pool.NameAndType(pool.second(i)); descriptor == "" || isMethodDescriptor(descriptor) {
			kind := "Field"
			if tag == TagDynamic {
				kind = "CONSTANT_Dynamic"
			}
			p.badDescriptor(kind, name, descriptor)
		}
	case TagMethodref, TagInterfaceMethodref, TagInvokeDynamic:
		name, descriptor := pool.NameAndType(pool.second(i))
		if !isMethodDescriptor(descriptor) {
			p.badDescriptor("Method", name, descriptor)
		}
		if tag == TagMethodref && isSpecialName(name) {
			if name != "<init>" {
				p.fail(badMethodName, pool.first(pool.second(i)))
			}
			p.checkReturnsVoid(name, descriptor)
		}
	case TagMethodHandle:
		kind, member := pool.MethodHandle(i)
		name := pool.first(pool.second(member))
		switch constructs := pool.UTF8(name) == "<init>"; {
		case kind == RefNewInvokeSpecial && !constructs:
			p.fail("Bad constructor name at constant pool index %d", name)
		case RefInvokeVirtual <= kind && kind <= RefInvokeSpecial && constructs:
			p.fail(badMethodName, name)
		}
	}
}

func isMethodDescriptor(s string) bool { return s != "" && s[0] == '(' }
func isSpecialName(s string) bool      { return s != "" && s[0] == '<' }

func (p *parser) checkReturnsVoid(name, descriptor string) {
	if descriptor[len(descriptor)-1] != byte(Void) {
		p.badDescriptor("Method", name, descriptor)
	}
}
