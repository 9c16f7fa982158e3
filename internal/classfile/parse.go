package classfile

// Options say how much [Parse] checks.
type Options struct {
	Trusted bool   // from the JDK's image: skip the format checks of JVMS 4.8
	Preview bool   // accept classes that use preview features
	Name    string // the internal name that the class must have; "" if any will do
}

// Parse reads a class file. The result shares data. Every error is an [*Error].
func Parse(data []byte, options Options) (*File, error) {
	f := &File{Data: data, Minor: u2(data, 4), Major: u2(data, 6)}
	f.Pool = Pool{data, make([]uint32, u2(data, 8))}
	at := uint32(10)
	for i := 1; i < f.Pool.Len(); i++ {
		f.Pool.Offsets[i] = at
		tag := Tag(data[at])
		switch tag {
		case TagUtf8:
			at += uint32(u2(data, at+1))
		case TagLong, TagDouble:
			i++
		}
		at += 1 + uint32(tags[tag].size)
	}
	f.Access, f.This, f.Super = Access(u2(data, at)), indexAt(data, at+2), indexAt(data, at+4)
	f.Interfaces = make([]Index, u2(data, at+6))
	at += 8
	for i := range f.Interfaces {
		f.Interfaces[i] = indexAt(data, at)
		at += 2
	}
	for _, list := range []*[]Member{&f.Fields, &f.Methods} {
		*list = make([]Member, u2(data, at))
		at += 2
		for i := range *list {
			m := Member{Access(u2(data, at)), indexAt(data, at+2), indexAt(data, at+4), Attributes(at + 6), 0}
			if body, ok := f.Pool.Attribute(m.Attributes, AttrCode); ok {
				m.Code = f.Pool.offsetOf(body)
			}
			(*list)[i] = m
			at = skipAttributes(data, at+6)
		}
	}
	f.Attributes = Attributes(at)
	if options.Name != "" && options.Name != f.Name() {
		return nil, &Error{NoClassDefFoundError, options.Name + " (wrong name: " + f.Name() + ")"}
	}
	return f, nil
}
