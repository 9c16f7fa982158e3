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
