package classfile

import (
	"cmp"
	"fmt"
	"math"
)

// Options say how much [Parse] checks.
type Options struct {
	Trusted bool   // from the JDK itself: skip the format checks of JVMS 4.8
	Preview bool   // accept classes that use preview features
	Name    string // the internal name that the class must have; "" if any will do
}

// Major versions at which the rules of the format change.
const (
	java1_4 = 48
	java5   = 49
	java6   = 50
	java7   = 51
	java8   = 52
	java9   = 53
	java12  = 56
	java17  = 61
)

// parser reads a class file front to back. It looks for faults in the order that
// HotSpot does, so that a file with several gets the same error.
type parser struct {
	*File
	at     uint32
	strict bool
	name   string // for messages: the expected name, then the real one

	passed       []textRule // by Utf8 entry: the rules that it is known to meet
	bootstraps   int        // how many bootstrap methods the constants need
	moduleOnlyAt Index      // a Module or Package entry
}

// refusal is the panic that ends a parse at the first fault. Parse recovers it,
// which spares each of some two hundred checks an error return.
type refusal struct{ err *Error }

func catchRefusal(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.err
	default:
		panic(r)
	}
}

// Parse reads a class file. The result shares data. Flags that mean nothing to
// the JVM are cleared in it. Every error is an [*Error].
func Parse(data []byte, options Options) (file *File, err error) {
	defer catchRefusal(&err)
	p := parser{File: &File{Data: data}, strict: !options.Trusted, name: cmp.Or(options.Name, "<Unknown>")}
	if len(data) > math.MaxInt32 {
		p.fail("More than %d bytes", math.MaxInt32)
	}
	p.need(8)
	if magic := p.u4(); magic != 0xcafebabe {
		p.fail("Incompatible magic value %d", magic)
	}
	p.Minor, p.Major = p.u2(), p.u2()
	p.checkVersion(options.Preview)
	p.readPool()
	p.readIdentity(options.Name)
	p.readSupertypes()
	p.Fields = p.readMembers("field", (*parser).readField)
	p.Methods = p.readMembers("method", (*parser).readMethod)
	p.Attributes = Attributes(p.at)
	p.readClassAttributes()
	if int(p.at) != len(data) {
		p.refuse(ClassFormatError, "Extra bytes at the end of class file %s", p.name)
	}
	if p.Access.Has(AccInterface) && p.SuperName() != objectName {
		p.fail("Interfaces must have java.lang.Object as superclass")
	}
	return p.File, nil
}

const objectName = "java/lang/Object"

func (p *parser) refuse(class, format string, args ...any) {
	panic(refusal{&Error{class, fmt.Sprintf(format, args...)}})
}

// fail refuses with the usual kind of message, which ends by naming the class.
func (p *parser) fail(format string, args ...any) {
	p.refuse(ClassFormatError, "%s in class file %s", fmt.Sprintf(format, args...), p.name)
}

func (p *parser) need(n uint32) {
	if n > uint32(len(p.Data))-p.at {
		p.truncated()
	}
}

func (p *parser) truncated() { p.refuse(ClassFormatError, "Truncated class file") }

// skip passes over n bytes and returns where they start.
func (p *parser) skip(n uint32) uint32 {
	p.need(n)
	p.at += n
	return p.at - n
}

func (p *parser) u2() uint16   { return u2(p.Data, p.skip(2)) }
func (p *parser) u4() uint32   { return u4(p.Data, p.skip(4)) }
func (p *parser) index() Index { return Index(p.u2()) }

// count reads the length of a list, whose rows take at least rowSize bytes each.
func (p *parser) count(rowSize uint32) int {
	n := p.u2()
	p.need(uint32(n) * rowSize)
	return int(n)
}

// require checks the kind of a constant. The fault's %d stands for its index.
func (p *parser) require(i Index, tag Tag, fault string) Index {
	if p.Pool.Tag(i) != tag {
		p.fail(fault, i)
	}
	return i
}

func (p *parser) checkVersion(preview bool) {
	const class = UnsupportedClassVersionError
	name, major, minor := p.name, p.Major, p.Minor
	switch {
	case major < OldestMajor:
		p.refuse(class, "%s (class file version %d.%d) was compiled with an invalid major version", name, major, minor)
	case major > NewestMajor:
		p.refuse(class, "%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", name, major, minor, NewestMajor)
	case major < java12 || minor == 0:
	case minor != PreviewMinor:
		p.refuse(class, "%s (class file version %d.%d) was compiled with an invalid non-zero minor version", name, major, minor)
	case major != NewestMajor:
		p.refuse(class, "%s (class file version %d.%d) was compiled with preview features that are unsupported. "+
			"This version of the Java Runtime only recognizes preview features for class file version %d.%d",
			name, major, minor, NewestMajor, PreviewMinor)
	case !preview && p.strict:
		p.refuse(class, "Preview features are not enabled for %s (class file version %d.%d). "+
			"Try running with '--enable-preview'", name, major, minor)
	}
}

func (p *parser) readIdentity(expected string) {
	p.need(8)
	p.Access = p.classFlags(Access(p.u2()), classFlags)
	if p.moduleOnlyAt != 0 {
		p.fail("Unknown constant tag %d", p.Pool.Tag(p.moduleOnlyAt))
	}
	p.This = p.require(p.index(), TagClass, "Invalid this class index %d in constant pool")
	if p.isArray(p.This) {
		p.fail("Bad class name")
	}
	if expected != "" && expected != p.Name() {
		p.refuse(NoClassDefFoundError, "%s (wrong name: %s)", expected, p.Name())
	}
	p.name = p.Name()
}

func (p *parser) isArray(class Index) bool { return Dimensions(p.Pool.ClassName(class)) != 0 }

func (p *parser) readSupertypes() {
	if p.Super = p.index(); p.Super != 0 || p.name != objectName {
		if p.isArray(p.require(p.Super, TagClass, "Invalid superclass index %d")) {
			p.fail("Bad superclass name")
		}
	}
	p.Interfaces = make([]Index, p.u2())
	for i := range p.Interfaces {
		p.Interfaces[i] = p.require(p.index(), TagClass, "Interface name has bad constant pool index %d")
		if p.isArray(p.Interfaces[i]) {
			p.fail("Bad interface name")
		}
	}
	if !p.strict {
		return
	}
	if name, ok := firstRepeat(p.Interfaces, p.Pool.ClassName); ok {
		p.fail(`Duplicate interface name "%s"`, name)
	}
	if p.name == objectName && len(p.Interfaces) != 0 {
		p.fail("java.lang.Object cannot implement an interface")
	}
}

// firstRepeat returns the first key that two items share.
func firstRepeat[T any, K comparable](items []T, key func(T) K) (repeated K, found bool) {
	if len(items) < 2 {
		return repeated, false
	}
	seen := make(map[K]struct{}, len(items))
	for i, item := range items {
		k := key(item)
		if seen[k] = struct{}{}; len(seen) == i {
			return k, true
		}
	}
	return repeated, false
}
