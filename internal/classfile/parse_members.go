package classfile

func (p *parser) readMembers(kind string, read func(*parser) Member) []Member {
	const smallestMember = 8
	n := int(p.u2())
	members := make([]Member, 0, min(n, (len(p.Data)-int(p.at))/smallestMember))
	for range n {
		p.need(smallestMember)
		members = append(members, read(p))
	}
	if !p.strict {
		return members
	}
	identity := func(m Member) [2]string { return [2]string{p.Pool.UTF8(m.Name), p.Pool.UTF8(m.Descriptor)} }
	if repeat, ok := firstRepeat(members, identity); ok {
		p.fail(`Duplicate %s name "%s" with signature "%s"`, kind, repeat[0], repeat[1])
	}
	return members
}

func (p *parser) readField() Member {
	m := Member{Access: p.fieldFlags(Access(p.u2()))}
	m.Name = p.require(p.index(), TagUtf8, "Invalid constant pool index %d for field name")
	p.checkName(m.Name, fieldName)
	m.Descriptor = p.require(p.index(), TagUtf8, "Invalid constant pool index %d for field signature")
	p.checkDescriptor(m.Name, m.Descriptor, fieldDescriptor)
	m.Attributes = Attributes(p.at)
	list := p.attributeList(&fieldSite)
	for list.next() {
		if list.name == AttrConstantValue && m.Access.Has(AccStatic) && p.strict {
			if list.repeats() {
				p.fail("Duplicate ConstantValue attribute")
			}
			if list.length != 2 {
				p.fail("Invalid ConstantValue field attribute length %d", list.length)
			}
			p.checkConstantValue(p.index(), p.Pool.UTF8(m.Descriptor))
		} else {
			list.readCommon()
		}
	}
	return m
}

func (p *parser) checkConstantValue(value Index, descriptor string) {
	switch kind := KindOf(descriptor); {
	case value == 0 || int(value) >= p.Pool.Len():
		p.fail("Bad initial value index %d in ConstantValue attribute", value)
	case descriptor[0] == '[':
		p.fail("Unable to set initial value %d", value)
	case kind == Reference:
		if p.Pool.Tag(value) != TagString || descriptor != "Ljava/lang/String;" {
			p.fail("Bad string initial value")
		}
	case p.Pool.Tag(value) == TagDynamic || p.Pool.ConstantKind(value) != kind.OnStack():
		p.fail("Inconsistent constant value type")
	}
}

func (p *parser) readMethod() Member {
	m := Member{Access: Access(p.u2())}
	m.Name = p.require(p.index(), TagUtf8, "Illegal constant pool index %d for method name")
	p.checkName(m.Name, methodName)
	m.Descriptor = p.require(p.index(), TagUtf8, "Illegal constant pool index %d for method signature")
	m.Access = p.methodFlags(m.Access, p.Pool.UTF8(m.Name))
	m.Attributes = Attributes(p.at)
	argumentSlots := 0
	if p.strict {
		argumentSlots = p.checkMethodType(m)
	}
	bodiless := m.Access.Has(AccNative | AccAbstract)
	list := p.attributeList(&methodSite)
	for list.next() {
		if list.name == AttrCode {
			if bodiless {
				p.fail("Code attribute in native or abstract methods")
			}
			m.Code = p.at
		}
		switch {
		case !p.strict:
			p.skip(list.length)
		case list.name == AttrCode:
			list.requireFirst("")
			p.checkCode(argumentSlots)
			list.requireConsumed("Code segment has wrong length")
		case list.name == AttrExceptions:
			p.checkClassList("Exception name has bad type at constant pool %d")
			list.requireConsumed("Exceptions attribute has wrong length")
			list.requireFirst("")
		case list.name == AttrMethodParameters:
			list.requireFirst("")
			if count := p.Data[p.skip(1)]; list.length != 1+4*uint32(count) {
				p.refuse(ClassFormatError, "Invalid MethodParameters method attribute length %d in class file", list.length)
			}
			p.skip(list.length - 1)
		default:
			list.readCommon()
		}
	}
	if m.Code == 0 && !bodiless {
		p.fail("Absent Code attribute in method that is not native or abstract")
	}
	return m
}

// checkMethodType checks a method's descriptor, and returns the slots that its arguments take.
func (p *parser) checkMethodType(m Member) int {
	name, descriptor := p.Pool.UTF8(m.Name), p.Pool.UTF8(m.Descriptor)
	if name == "<init>" && p.Access.Has(AccInterface) {
		p.refuse(ClassFormatError, "Interface cannot have a method named <init>, class file %s", p.name)
	}
	if name == "<clinit>" && descriptor != "()V" && p.Major >= java7 {
		p.badDescriptor("Method", name, descriptor)
	}
	p.checkDescriptor(m.Name, m.Descriptor, methodDescriptor)
	if isSpecialName(name) {
		p.checkReturnsVoid(name, descriptor)
	}
	slots := ParamSlots(descriptor)
	if !m.Access.Has(AccStatic) {
		slots++
	}
	if slots > maxParamSlots {
		p.fail("Too many arguments in method signature")
	}
	return slots
}
