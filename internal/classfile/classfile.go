// Package classfile reads the class file format of JVMS chapter 4.
//
// Nothing is copied. [Parse] checks the bytes and notes offsets into them, and
// every other type is a view that can be rebuilt from those bytes and offsets
// without allocating. Strings share the bytes too, so the bytes must neither
// change nor be unmapped while a string from them is in use. Strings are in the
// format's modified UTF-8.
//
// Views trust what Parse has checked: asking for a constant of the wrong kind
// is a bug in the caller.
package classfile

import "fmt"

// The class file versions that [Parse] accepts.
const (
	OldestMajor  = 45
	NewestMajor  = 69
	PreviewMinor = 0xffff
)

// File is a parsed class file.
type File struct {
	Data         []byte
	Minor, Major uint16
	Pool         Pool
	Access       Access
	This, Super  Index // Super is 0 for java/lang/Object
	Interfaces   []Index
	Fields       []Member
	Methods      []Member
	Attributes   Attributes
}

// Name returns the class's name in internal form, such as java/lang/String.
func (f *File) Name() string { return f.Pool.ClassName(f.This) }

// SuperName returns the superclass's name, or "" if there is none.
func (f *File) SuperName() string {
	if f.Super == 0 {
		return ""
	}
	return f.Pool.ClassName(f.Super)
}

// Member is a field or a method.
type Member struct {
	Access           Access
	Name, Descriptor Index
	Attributes       Attributes
	Code             uint32 // offset in the class bytes of the Code attribute's body, or 0
}

// Access holds the access and property flags of a class, field or method.
type Access uint16

// The flags of JVMS 4.1, 4.5, 4.6 and 4.7.24. Some bits have several meanings.
const (
	AccPublic       Access = 0x0001
	AccPrivate      Access = 0x0002
	AccProtected    Access = 0x0004
	AccStatic       Access = 0x0008
	AccFinal        Access = 0x0010
	AccSuper        Access = 0x0020
	AccSynchronized Access = 0x0020
	AccVolatile     Access = 0x0040
	AccBridge       Access = 0x0040
	AccTransient    Access = 0x0080
	AccVarargs      Access = 0x0080
	AccNative       Access = 0x0100
	AccInterface    Access = 0x0200
	AccAbstract     Access = 0x0400
	AccStrict       Access = 0x0800
	AccSynthetic    Access = 0x1000
	AccAnnotation   Access = 0x2000
	AccEnum         Access = 0x4000
	AccModule       Access = 0x8000
)

// Has reports whether any of the given flags is set.
func (a Access) Has(flags Access) bool { return a&flags != 0 }

// The values of [Error.Class].
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	IncompatibleClassChangeError = "java/lang/IncompatibleClassChangeError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	VerifyError                  = "java/lang/VerifyError"
)

// Error is a fault in a class file, as the Java error that reports it.
type Error struct {
	Class   string // internal name of the error's class
	Message string // modified UTF-8
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", JavaName(e.Class), e.Message) }

func u2(b []byte, at uint32) uint16 {
	i := int(at)
	return uint16(b[i+1]) | uint16(b[i])<<8
}

func u4(b []byte, at uint32) uint32 {
	i := int(at)
	return uint32(b[i+3]) | uint32(b[i+2])<<8 | uint32(b[i+1])<<16 | uint32(b[i])<<24
}

func indexAt(b []byte, at uint32) Index { return Index(u2(b, at)) }
