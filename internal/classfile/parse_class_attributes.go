package classfile

func (p *parser) readClassAttributes() {
	list := p.attributeList(&classSite)
	for list.next() {
		if p.strict {
			p.checkClassAttribute(&list)
		} else {
			p.skip(list.length)
		}
	}
	if p.strict {
		p.checkClassTables()
	}
	if p.bootstraps != 0 && !list.has(AttrBootstrapMethods) {
		p.fail("Missing BootstrapMethods attribute")
	}
}

func (p *parser) checkClassAttribute(list *attributeList) {
	switch list.name {
	case AttrSourceFile:
		if list.length != 2 {
			p.fail("Wrong SourceFile attribute length")
		}
		list.requireFirst("")
		p.require(p.index(), TagUtf8, "Invalid SourceFile attribute at constant pool index %d")
	case AttrSourceDebugExtension:
		list.requireFirst("")
		p.skip(list.length)
	case AttrInnerClasses, AttrRecord:
		list.requireFirst("")
		p.skip(list.length)
	case AttrEnclosingMethod:
		list.requireFirst("")
		p.checkEnclosingMethod(list.length)
	case AttrBootstrapMethods:
		list.requireFirst("")
		p.checkBootstrapMethods(list)
	case AttrNestHost:
		list.requireFirst("")
		if list.has(AttrNestMembers) {
			p.fail("Conflicting NestMembers and NestHost attributes")
		}
		if list.length != 2 {
			p.fail("Wrong NestHost attribute length")
		}
		p.require(p.index(), TagClass, "Nest-host class_info_index %d has bad constant type")
	case AttrNestMembers:
		list.requireFirst("")
		if list.has(AttrNestHost) {
			p.fail("Conflicting NestHost and NestMembers attributes")
		}
		p.skip(list.length)
	case AttrPermittedSubclasses:
		list.requireFirst("")
		if p.Access.Has(AccFinal) {
			p.refuse(ClassFormatError, "PermittedSubclasses attribute in final class file %s", p.name)
		}
		p.skip(list.length)
	default:
		list.readCommon()
	}
}

// checkClassTables goes back to the attributes that HotSpot looks into last.
func (p *parser) checkClassTables() {
	end := p.at
	check := func(name string, read func(), wrongLength string) {
		if body, ok := p.Pool.Attribute(p.Attributes, name); ok {
			start := p.Pool.offsetOf(body)
			p.at = start
			if read(); int(p.at-start) != len(body) && p.Major >= java5 {
				p.fail("%s", wrongLength)
			}
		}
	}
	check(AttrInnerClasses, p.checkInnerClasses, "Wrong InnerClasses attribute length")
	check(AttrNestMembers, func() { p.checkClassList("Nest member class_info_index %d has bad constant type") },
		"Wrong NestMembers attribute length")
	check(AttrRecord, p.checkRecord, "Record attribute has wrong length")
	check(AttrPermittedSubclasses, func() { p.checkClassList("Permitted subclass class_info_index %d has bad constant type") },
		"Wrong PermittedSubclasses attribute length")
	p.at = end
}

func (p *parser) checkInnerClasses() {
	rows := make([]InnerClass, p.count(8))
	for i := range rows {
		c := InnerClass{Inner: p.require(p.index(), TagClass, "inner_class_info_index %d has bad constant type")}
		if c.Outer = p.index(); c.Outer != 0 {
			if p.isArray(p.require(c.Outer, TagClass, "outer_class_info_index %d has bad constant type")) {
				p.fail("Outer class is an array class")
			}
		}
		if c.Name = p.index(); c.Name != 0 {
			p.require(c.Name, TagUtf8, "inner_name_index %d has bad constant type")
		}
		if c.Inner == c.Outer {
			p.fail("Class is both outer and inner class")
		}
		c.Access = p.classFlags(Access(p.u2()), innerClassFlags)
		rows[i] = c
	}
	if _, ok := firstRepeat(rows, func(c InnerClass) InnerClass { return c }); ok && p.Major >= java5 {
		p.fail("Duplicate entry in InnerClasses attribute")
	}
}

func (p *parser) checkEnclosingMethod(length uint32) {
	if length != 4 {
		p.fail("Wrong EnclosingMethod attribute length %d", length)
	}
	switch class, method := p.index(), p.index(); {
	case class == 0:
		p.fail("Invalid class index in EnclosingMethod attribute")
	case p.Pool.Tag(class) != TagClass:
		p.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case method != 0 && p.Pool.Tag(method) != TagNameAndType:
		p.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (p *parser) checkBootstrapMethods(list *attributeList) {
	if list.length < 2 {
		p.fail("Invalid BootstrapMethods attribute length %d", list.length)
	}
	p.need(list.length)
	count := int(p.u2())
	if count < p.bootstraps {
		p.fail("Short length on BootstrapMethods")
	}
	for range count {
		p.need(4)
		p.require(p.index(), TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		arguments := uint32(p.u2())
		if p.at+2*arguments > list.start+list.length {
			p.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for range arguments {
			if argument := p.index(); p.Pool.ConstantKind(argument) == Void {
				p.fail("argument_index %d has bad constant type", argument)
			}
		}
	}
	list.requireConsumed("Bad length on BootstrapMethods")
}

func (p *parser) checkRecord() {
	for range p.u2() {
		p.need(6)
		name := p.require(p.index(), TagUtf8, "Invalid constant pool index %d for name in Record attribute")
		p.checkName(name, fieldName)
		descriptor := p.require(p.index(), TagUtf8, "Invalid constant pool index %d for descriptor in Record attribute")
		p.checkDescriptor(name, descriptor, fieldDescriptor)
		for list := p.attributeList(&componentSite); list.next(); {
			list.readCommon()
		}
	}
}
