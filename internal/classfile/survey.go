package classfile

// survey reads as far as the end of the constant pool, without checking what is in it.
func survey(data []byte) *parser {
	p := &parser{File: &File{Data: data}, name: "<Unknown>"}
	if magic := p.u4(); magic != 0xcafebabe {
		p.fail("Incompatible magic value %d", magic)
	}
	p.Minor, p.Major = p.u2(), p.u2()
	p.readPool()
	return p
}

// Texts returns the Utf8 constants of a class file of any version. They share data.
func Texts(data []byte) (texts []string, err error) {
	defer catchRefusal(&err)
	pool := survey(data).Pool
	for i := 1; i < pool.Len(); i++ {
		if pool.Tag(Index(i)) == TagUtf8 {
			texts = append(texts, pool.UTF8(Index(i)))
		}
	}
	return texts, nil
}

// RequiredModules returns the modules that a module-info.class needs at run time (JVMS 4.7.25).
func RequiredModules(data []byte) (modules []string, err error) {
	const staticPhase = 0x0040
	defer catchRefusal(&err)
	p := survey(data)
	text := func(i Index) string { return p.Pool.UTF8(p.require(i, TagUtf8, badIndex)) }
	p.skip(12) // the flags, the names, and the counts of what a module has none of
	for range p.u2() {
		if name, length := text(p.index()), p.u4(); name != "Module" {
			p.skip(length)
			continue
		}
		p.skip(6)
		for range p.u2() {
			name, _ := p.Pool.Operands(p.require(p.index(), TagModule, badIndex))
			if flags, _ := p.u2(), p.u2(); flags&staticPhase == 0 {
				modules = append(modules, text(name))
			}
		}
		break
	}
	return modules, nil
}
