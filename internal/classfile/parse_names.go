package classfile

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

// textRule is a grammar of JVMS 4.2 or 4.3 that a Utf8 entry may have to follow.
type textRule uint8

const (
	className textRule = 1 << iota
	fieldName
	methodName
	fieldDescriptor
	methodDescriptor
)

// Limits of JVMS 4.11.
const (
	maxParamSlots = 255
)

// firstCheck reports whether a text still has to be checked against a rule.
func (p *parser) firstCheck(i Index, rule textRule) bool {
	if !p.strict || p.passed[i]&rule != 0 {
		return false
	}
	p.passed[i] |= rule
	return true
}

func (p *parser) checkName(i Index, rule textRule) {
	if !p.firstCheck(i, rule) {
		return
	}
	switch name := p.Pool.UTF8(i); {
	case rule == className && Dimensions(name) != 0 && p.descriptorEnd(name, 0) == len(name):
	case rule == methodName && (name == "<init>" || name == "<clinit>"):
	case p.validName(name, rule) && !strings.HasSuffix(name, "/"): // old descriptors may end a name so
	case rule == className:
		p.fail(`Illegal class name "%s"`, name)
	case rule == fieldName:
		p.refuse(ClassFormatError, `Illegal field name "%s" in class %s`, name, p.name)
	default:
		p.refuse(ClassFormatError, `Illegal method name "%s" in class %s`, name, p.name)
	}
}

// forbidden gives the kinds of name in which a byte needs a closer look.
var forbidden = [256]textRule{
	'.': className | fieldName | methodName,
	';': className | fieldName | methodName,
	'[': className | fieldName | methodName,
	'/': className | fieldName | methodName,
	'<': methodName,
	'>': methodName,
}

func (p *parser) validName(name string, rule textRule) bool {
	if p.Major < java5 {
		return validIdentifier(name, rule == className)
	}
	for i := range len(name) {
		if forbidden[name[i]]&rule == 0 {
			continue
		}
		if rule != className || name[i] != '/' || i == 0 || i == len(name)-1 || name[i-1] == '/' {
			return false
		}
	}
	return name != ""
}

// validIdentifier applies the rule from before Java 5, that names are Java identifiers.
func validIdentifier(name string, slashes bool) bool {
	for i := 0; i < len(name); {
		unit, size := decodeUnit(name[i:])
		r := rune(unit)
		if utf16.IsSurrogate(r) && i+size < len(name) {
			low, lowSize := decodeUnit(name[i+size:])
			r, size = utf16.DecodeRune(r, rune(low)), size+lowSize
		}
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z', r == '_', r == '$', '0' <= r && r <= '9' && i > 0:
		case r == '/' && slashes && (i == 0 || name[i-1] != '/'):
		case size == 1:
			return false
		case unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc):
		case i == 0 || !isIdentifierTail(r):
			return false
		}
		i += size
	}
	return name != ""
}

// isIdentifierTail reports what Character.isJavaIdentifierPart adds to isJavaIdentifierStart.
func isIdentifierTail(r rune) bool {
	isSeparator := '\t' <= r && r <= '\r' || 0x1c <= r && r <= 0x1f
	return !isSeparator && unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf, unicode.Cc)
}

// checkDescriptor checks the descriptor of a member, or with name 0 that of a method type.
func (p *parser) checkDescriptor(name, descriptor Index, rule textRule) {
	if !p.firstCheck(descriptor, rule) || p.validDescriptor(p.Pool.UTF8(descriptor), rule) {
		return
	}
	member := "type"
	if name != 0 {
		member = p.Pool.UTF8(name)
	}
	kind := "Method"
	if rule == fieldDescriptor {
		kind = "Field"
	}
	p.badDescriptor(kind, member, p.Pool.UTF8(descriptor))
}

func (p *parser) badDescriptor(kind, name, descriptor string) {
	p.refuse(ClassFormatError, `%s "%s" in class %s has illegal signature "%s"`, kind, name, p.name, descriptor)
}

func (p *parser) validDescriptor(s string, rule textRule) bool {
	if rule == fieldDescriptor {
		return p.descriptorEnd(s, 0) == len(s)
	}
	if !isMethodDescriptor(s) {
		return false
	}
	for at := 1; 0 < at && at < len(s); at = p.descriptorEnd(s, at) {
		if s[at] == ')' {
			return s[at+1:] == "V" || p.descriptorEnd(s, at+1) == len(s)
		}
	}
	return false
}

// descriptorEnd is [FieldEnd] for unchecked text: it returns -1 if no field descriptor starts at s[at].
func (p *parser) descriptorEnd(s string, at int) int {
	for start := at; at < len(s); at++ {
		switch Kind(s[at]) {
		case Boolean, Byte, Char, Short, Int, Long, Float, Double:
			return at + 1
		case '[':
			if at-start == MaxDimensions {
				p.fail("Array type descriptor has more than %d dimensions", MaxDimensions)
			}
		case Reference:
			name, _, ended := strings.Cut(s[at+1:], ";")
			if ended && p.validName(name, className) {
				return at + len(name) + 2
			}
			if ended && p.Major >= java5 {
				p.fail("Class name is empty or contains illegal character in descriptor")
			}
			return -1
		default:
			return -1
		}
	}
	return -1
}
