package classfile

import "math/bits"

// The flags that have meaning in each place.
const (
	visibility = AccPublic | AccPrivate | AccProtected

	classFlags      = AccPublic | AccFinal | AccSuper | AccInterface | AccAbstract | AccSynthetic | AccAnnotation | AccEnum
	innerClassFlags = classFlags | visibility | AccStatic
	fieldFlags      = visibility | AccStatic | AccFinal | AccVolatile | AccTransient | AccSynthetic | AccEnum
	methodFlags     = visibility | AccStatic | AccFinal | AccSynchronized | AccBridge | AccVarargs |
		AccNative | AccAbstract | AccStrict | AccSynthetic
)

func (a Access) hasAll(flags Access) bool { return a&flags == flags }

func (a Access) hasSeveral(flags Access) bool { return bits.OnesCount16(uint16(a&flags)) > 1 }

// since returns flags if the class file is at least of the given version.
func (p *parser) since(major uint16, flags Access) Access {
	if p.Major < major {
		return 0
	}
	return flags
}

// classFlags checks the flags of a class (JVMS 4.1), and returns those that have meaning.
func (p *parser) classFlags(a, meaningful Access) Access {
	if a.Has(p.since(java9, AccModule)) {
		p.refuse(NoClassDefFoundError, "%s is not a class because access_flag ACC_MODULE is set", p.name)
	}
	a &= meaningful
	legal := !a.Has(p.since(java5, AccAnnotation))
	if a.Has(AccInterface) {
		if p.Major < java6 {
			a |= AccAbstract // old compilers left it out
		}
		legal = a.Has(AccAbstract) && !a.Has(p.since(java5, AccSuper|AccEnum))
	}
	if p.strict && (!legal || a.hasAll(AccAbstract|AccFinal)) {
		p.refuse(ClassFormatError, "Illegal class modifiers in class %s: 0x%X", p.name, uint16(a))
	}
	return a
}

// fieldFlags is classFlags for a field (JVMS 4.5).
func (p *parser) fieldFlags(a Access) Access {
	a &= fieldFlags
	legal := !a.hasSeveral(visibility) && !a.hasAll(AccFinal|AccVolatile)
	if p.Access.Has(AccInterface) {
		legal = legal && a.hasAll(AccPublic|AccStatic|AccFinal) && !a.Has(AccTransient|p.since(java5, AccEnum))
	}
	if p.strict && !legal {
		p.refuse(ClassFormatError, "Illegal field modifiers in class %s: 0x%X", p.name, uint16(a))
	}
	return a
}

// methodFlags is classFlags for a method (JVMS 4.6).
func (p *parser) methodFlags(a Access, name string) Access {
	strictfp := AccStrict &^ p.since(java17, AccStrict)
	if name == "<clinit>" {
		if p.Major < java7 {
			return AccStatic
		}
		if !a.Has(AccStatic) {
			p.fail("Method <clinit> is not static")
		}
		return a & (AccStatic | strictfp)
	}
	if p.strict && !p.legalMethodFlags(a, name, strictfp) {
		p.refuse(ClassFormatError, "Method %s in class %s has illegal modifiers: 0x%X", name, p.name, uint16(a))
	}
	return a & methodFlags
}

func (p *parser) legalMethodFlags(a Access, name string, strictfp Access) bool {
	notAbstract := AccPrivate | AccStatic | AccFinal | AccNative | p.since(java5, AccSynchronized|strictfp)
	switch inInterface := p.Access.Has(AccInterface); {
	case inInterface && p.Major < java5:
		return a.hasAll(AccPublic|AccAbstract) && !a.Has(AccStatic|AccFinal|AccNative)
	case a.hasSeveral(visibility), a.Has(AccAbstract) && a.Has(notAbstract):
		return false
	case inInterface && p.Major < java8:
		return a.hasAll(AccPublic | AccAbstract)
	case inInterface:
		return a.Has(AccPublic|AccPrivate) && !a.Has(AccFinal|AccNative|AccSynchronized)
	}
	return name != "<init>" || !a.Has(AccStatic|AccFinal|AccSynchronized|AccNative|AccAbstract|p.since(java5, AccBridge))
}
