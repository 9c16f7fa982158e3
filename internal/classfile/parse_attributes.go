package classfile

import "slices"

// site is a place where attributes occur, with the words that HotSpot's messages use for it.
type site struct {
	badName           string // %d is the index
	kind              string // in "Invalid Synthetic ... attribute length"; "" where that is not checked
	owner             string // after "Multiple ... attributes"
	badSignature      string // %d is the length
	badSignatureIndex string
}

const badSignatureIndex = "Invalid Signature attribute at constant pool index %d"

var (
	classSite = site{"Attribute name has bad constant pool index %d", "classfile", "",
		"Wrong Signature attribute length %d", "Invalid constant pool index %d in Signature attribute"}
	fieldSite = site{"Invalid field attribute index %d", "field", " for field",
		"Wrong size %d for field's Signature attribute", badSignatureIndex}
	methodSite = site{"Invalid method attribute name index %d", "method", " for method",
		"Invalid Signature attribute length %d", badSignatureIndex}
	componentSite = site{"Invalid Record attribute name index %d", "", " for Record component",
		"Invalid Signature attribute length %d in Record component", badSignatureIndex}
	codeSite = site{badName: "Invalid code attribute name index %d"}
)

// attributeList walks the attributes at the parser's position. After each next,
// the caller reads or skips the body.
type attributeList struct {
	p    *parser
	site *site
	left int

	name          string // "" for one that is too new for this class file
	start, length uint32

	// seen holds the attributes met that may occur only once. No site has more kinds.
	seen      [16]string
	seenCount int
}

func (p *parser) attributeList(s *site) attributeList {
	return attributeList{p: p, site: s, left: int(p.u2())}
}

func (l *attributeList) next() bool {
	if l.left == 0 {
		return false
	}
	l.left--
	p := l.p
	header := p.skip(6)
	l.name = p.Pool.UTF8(p.require(indexAt(p.Data, header), TagUtf8, l.site.badName))
	l.start, l.length = p.at, u4(p.Data, header+2)
	if p.Major < java17 && p.Major < introduced(l.name) {
		l.name = ""
	}
	return true
}

// repeats reports whether the list has had an attribute of the current name before.
func (l *attributeList) repeats() bool {
	if l.has(l.name) {
		return true
	}
	l.seen[l.seenCount] = l.name
	l.seenCount++
	return false
}

func (l *attributeList) has(name string) bool { return slices.Contains(l.seen[:l.seenCount], name) }

func (l *attributeList) requireFirst(owner string) {
	if l.repeats() {
		l.p.fail("Multiple %s attributes%s", l.name, owner)
	}
}

func (l *attributeList) requireConsumed(fault string) {
	if l.p.at-l.start != l.length {
		l.p.fail("%s", fault)
	}
}

// readCommon checks an attribute that may occur at several sites, and skips any other.
func (l *attributeList) readCommon() {
	p := l.p
	if p.strict {
		switch l.name {
		case AttrSynthetic, AttrDeprecated:
			if l.length != 0 && l.site.kind != "" {
				p.fail("Invalid %s %s attribute length %d", l.name, l.site.kind, l.length)
			}
		case AttrSignature:
			l.requireFirst(l.site.owner)
			if l.length != 2 {
				p.fail(l.site.badSignature, l.length)
			}
			p.require(p.index(), TagUtf8, l.site.badSignatureIndex)
			return
		case AttrRuntimeVisibleAnnotations, AttrRuntimeInvisibleAnnotations,
			AttrRuntimeVisibleTypeAnnotations, AttrRuntimeInvisibleTypeAnnotations:
			l.requireFirst(l.site.owner)
		case AttrRuntimeVisibleParameterAnnotations, AttrRuntimeInvisibleParameterAnnotations, AttrAnnotationDefault:
			if l.site == &methodSite {
				l.requireFirst(l.site.owner)
			}
		}
	}
	p.skip(l.length)
}

// checkClassList checks a count followed by that many Class entries.
func (p *parser) checkClassList(fault string) {
	for range p.count(2) {
		p.require(p.index(), TagClass, fault)
	}
}

func (p *parser) readClassAttributes() {
	list := p.attributeList(&classSite)
	for list.next() {
		if p.strict {
			p.checkClassAttribute(&list)
		} else {
			p.skip(list.length)
		}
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
	case AttrInnerClasses:
		list.requireFirst("")
		p.need(list.length)
		p.checkInnerClasses()
		if p.Major >= java5 {
			list.requireConsumed("Wrong InnerClasses attribute length")
		}
		p.at = list.start + list.length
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
		p.need(list.length)
		p.checkClassList("Nest member class_info_index %d has bad constant type")
		list.requireConsumed("Wrong NestMembers attribute length")
	case AttrPermittedSubclasses:
		list.requireFirst("")
		if p.Access.Has(AccFinal) {
			p.refuse(ClassFormatError, "PermittedSubclasses attribute in final class file %s", p.name)
		}
		p.need(list.length)
		p.checkClassList("Permitted subclass class_info_index %d has bad constant type")
		list.requireConsumed("Wrong PermittedSubclasses attribute length")
	case AttrRecord:
		list.requireFirst("")
		p.need(list.length)
		p.checkRecord()
		list.requireConsumed("Record attribute has wrong length")
	default:
		list.readCommon()
	}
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
