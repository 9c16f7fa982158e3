package classfile

import "iter"

// Attributes locates a list of attributes: it is the offset in the class bytes
// of an attributes_count. Zero is the empty list.
type Attributes uint32

// The names of the attributes of JVMS 4.7 that a JVM reads.
const (
	AttrAnnotationDefault                    = "AnnotationDefault"
	AttrBootstrapMethods                     = "BootstrapMethods"
	AttrCode                                 = "Code"
	AttrConstantValue                        = "ConstantValue"
	AttrDeprecated                           = "Deprecated"
	AttrEnclosingMethod                      = "EnclosingMethod"
	AttrExceptions                           = "Exceptions"
	AttrInnerClasses                         = "InnerClasses"
	AttrLineNumberTable                      = "LineNumberTable"
	AttrLocalVariableTable                   = "LocalVariableTable"
	AttrLocalVariableTypeTable               = "LocalVariableTypeTable"
	AttrMethodParameters                     = "MethodParameters"
	AttrNestHost                             = "NestHost"
	AttrNestMembers                          = "NestMembers"
	AttrPermittedSubclasses                  = "PermittedSubclasses"
	AttrRecord                               = "Record"
	AttrRuntimeInvisibleAnnotations          = "RuntimeInvisibleAnnotations"
	AttrRuntimeInvisibleParameterAnnotations = "RuntimeInvisibleParameterAnnotations"
	AttrRuntimeInvisibleTypeAnnotations      = "RuntimeInvisibleTypeAnnotations"
	AttrRuntimeVisibleAnnotations            = "RuntimeVisibleAnnotations"
	AttrRuntimeVisibleParameterAnnotations   = "RuntimeVisibleParameterAnnotations"
	AttrRuntimeVisibleTypeAnnotations        = "RuntimeVisibleTypeAnnotations"
	AttrSignature                            = "Signature"
	AttrSourceDebugExtension                 = "SourceDebugExtension"
	AttrSourceFile                           = "SourceFile"
	AttrStackMapTable                        = "StackMapTable"
	AttrSynthetic                            = "Synthetic"
)

// introduced returns the major version before which an attribute means nothing
// to the JVM, and so is neither checked nor visible.
func introduced(name string) uint16 {
	switch name {
	case AttrSignature, AttrEnclosingMethod, AttrLocalVariableTypeTable, AttrAnnotationDefault,
		AttrRuntimeVisibleAnnotations, AttrRuntimeInvisibleAnnotations,
		AttrRuntimeVisibleParameterAnnotations, AttrRuntimeInvisibleParameterAnnotations,
		AttrRuntimeVisibleTypeAnnotations, AttrRuntimeInvisibleTypeAnnotations:
		return 49
	case AttrStackMapTable:
		return 50
	case AttrBootstrapMethods:
		return 51
	case AttrNestHost, AttrNestMembers:
		return 55
	case AttrRecord:
		return 60
	case AttrPermittedSubclasses:
		return 61
	}
	return 0
}

// Major returns the major version of the class that the pool belongs to.
func (p Pool) Major() uint16 { return u2(p.Data(), 6) }

// Attributes yields the name and body of every attribute in a list.
func (p Pool) Attributes(a Attributes) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		if a == 0 {
			return
		}
		at := uint32(a) + 2
		for range u2(p.Data(), uint32(a)) {
			end := at + 6 + u4(p.Data(), at+2)
			if !yield(p.UTF8(indexAt(p.Data(), at)), p.Data()[at+6:end]) {
				return
			}
			at = end
		}
	}
}

// Attribute returns the body of the first attribute of that name. One that is
// newer than the class file's version is not found.
func (p Pool) Attribute(a Attributes, name string) ([]byte, bool) {
	for found, body := range p.Attributes(a) {
		if found == name && p.Major() >= introduced(name) {
			return body, true
		}
	}
	return nil, false
}

// skipAttributes returns the offset after the list that starts at the given one.
func skipAttributes(data []byte, at uint32) uint32 {
	n := u2(data, at)
	at += 2
	for range n {
		at += 6 + u4(data, at+2)
	}
	return at
}

// offsetOf returns where an attribute's body starts: it keeps the rest of Data as its capacity.
func (p Pool) offsetOf(body []byte) uint32 { return uint32(cap(p.Data()) - cap(body)) }

// IndexList is a view of consecutive constant pool indices.
type IndexList []byte

// Len returns the number of indices.
func (l IndexList) Len() int { return len(l) / 2 }

// At returns the i-th index.
func (l IndexList) At(i int) Index { return indexAt(l, uint32(2*i)) }

// All yields the indices in order.
func (l IndexList) All() iter.Seq[Index] {
	return func(yield func(Index) bool) {
		for i := 0; i < l.Len() && yield(l.At(i)); i++ {
		}
	}
}

// table returns the rows of a body that is a count followed by rows of one size.
func table(body []byte, rowSize int) []byte {
	if len(body) < 2 {
		return nil
	}
	return body[2:min(len(body), 2+rowSize*int(u2(body, 0)))]
}

func (p Pool) indexAttribute(a Attributes, name string) Index {
	if body, _ := p.Attribute(a, name); len(body) >= 2 {
		return indexAt(body, 0)
	}
	return 0
}

func (p Pool) textAttribute(a Attributes, name string) (string, bool) {
	if i := p.indexAttribute(a, name); i != 0 {
		return p.UTF8(i), true
	}
	return "", false
}

// SourceFile returns the name of a class's source file.
func (p Pool) SourceFile(class Attributes) (string, bool) {
	return p.textAttribute(class, AttrSourceFile)
}

// Signature returns the generic signature of a class, member or record component.
func (p Pool) Signature(a Attributes) (string, bool) { return p.textAttribute(a, AttrSignature) }

// ConstantValue returns the constant that initialises a field, or 0. It has
// meaning, and has been checked, only if the field is static.
func (p Pool) ConstantValue(field Attributes) Index {
	return p.indexAttribute(field, AttrConstantValue)
}

// NestHost returns the Class entry of a class's declared nest host, or 0.
func (p Pool) NestHost(class Attributes) Index { return p.indexAttribute(class, AttrNestHost) }

// NestMembers returns the Class entries of the nest that a class hosts.
func (p Pool) NestMembers(class Attributes) IndexList {
	body, _ := p.Attribute(class, AttrNestMembers)
	return table(body, 2)
}

// PermittedSubclasses returns the Class entries that may extend a class, and whether it is sealed.
func (p Pool) PermittedSubclasses(class Attributes) (permitted IndexList, sealed bool) {
	body, sealed := p.Attribute(class, AttrPermittedSubclasses)
	return table(body, 2), sealed
}

// Exceptions returns the Class entries in a method's throws clause.
func (p Pool) Exceptions(method Attributes) IndexList {
	body, _ := p.Attribute(method, AttrExceptions)
	return table(body, 2)
}

// EnclosingMethod returns the Class entry and the NameAndType entry (or 0) that
// enclose a local or anonymous class.
func (p Pool) EnclosingMethod(class Attributes) (outer, method Index, ok bool) {
	body, ok := p.Attribute(class, AttrEnclosingMethod)
	if !ok {
		return 0, 0, false
	}
	return indexAt(body, 0), indexAt(body, 2), true
}

// InnerClass is a row of the InnerClasses attribute.
type InnerClass struct {
	Inner, Outer Index // Class entries; Outer is 0 for a local or anonymous class
	Name         Index // Utf8 entry; 0 for an anonymous class
	Access       Access
}

// InnerClasses yields the nested classes that a class mentions.
func (p Pool) InnerClasses(class Attributes) iter.Seq[InnerClass] {
	return func(yield func(InnerClass) bool) {
		body, _ := p.Attribute(class, AttrInnerClasses)
		for row := table(body, 8); len(row) >= 8; row = row[8:] {
			if !yield(InnerClass{indexAt(row, 0), indexAt(row, 2), indexAt(row, 4), Access(u2(row, 6))}) {
				return
			}
		}
	}
}

// Bootstrap is a row of the BootstrapMethods attribute.
type Bootstrap struct {
	Method Index // a MethodHandle entry
	Args   IndexList
}

// Bootstraps yields a class's bootstrap methods with their positions.
func (p Pool) Bootstraps(class Attributes) iter.Seq2[int, Bootstrap] {
	return func(yield func(int, Bootstrap) bool) {
		body, ok := p.Attribute(class, AttrBootstrapMethods)
		if !ok {
			return
		}
		row := body[2:]
		for i := range int(u2(body, 0)) {
			args := table(row[2:], 2)
			if !yield(i, Bootstrap{indexAt(row, 0), args}) {
				return
			}
			row = row[4+len(args):]
		}
	}
}

// Bootstrap returns the n-th bootstrap method of a class.
func (p Pool) Bootstrap(class Attributes, n int) Bootstrap {
	for i, b := range p.Bootstraps(class) {
		if i == n {
			return b
		}
	}
	panic("classfile: a constant names a bootstrap method that the class lacks")
}

// RecordComponent is a row of the Record attribute.
type RecordComponent struct {
	Name, Descriptor Index
	Attributes       Attributes
}

// Record returns a class's record components, and whether it has a Record attribute.
func (p Pool) Record(class Attributes) ([]RecordComponent, bool) {
	body, ok := p.Attribute(class, AttrRecord)
	if !ok {
		return nil, false
	}
	components := make([]RecordComponent, u2(body, 0))
	at := p.offsetOf(body) + 2
	for i := range components {
		components[i] = RecordComponent{indexAt(p.Data(), at), indexAt(p.Data(), at+2), Attributes(at + 4)}
		at = skipAttributes(p.Data(), at+4)
	}
	return components, true
}

// Parameter is a row of the MethodParameters attribute. Name may be 0, and is
// not checked: reflection reports a bad one.
type Parameter struct {
	Name   Index
	Access Access
}

// MethodParameters returns a method's formal parameters, and whether it lists them.
func (p Pool) MethodParameters(method Attributes) ([]Parameter, bool) {
	body, ok := p.Attribute(method, AttrMethodParameters)
	if !ok {
		return nil, false
	}
	params := make([]Parameter, body[0])
	for i := range params {
		row := body[1+4*i:]
		params[i] = Parameter{indexAt(row, 0), Access(u2(row, 2))}
	}
	return params, true
}
