package classfile

// checkCode checks the structure of a Code attribute. Its instructions and its
// stack map are left to the verifier.
func (p *parser) checkCode(argumentSlots int) {
	p.need(8)
	p.u2() // max_stack
	maxLocals, length := int(p.u2()), p.u4()
	if argumentSlots > maxLocals {
		p.fail("Arguments can't fit into locals")
	}
	if length == 0 || length > MaxCodeLength {
		p.fail("Invalid method Code length %d", length)
	}
	p.skip(length)
	p.checkHandlers(int(length))

	var variables, genericVariables [][]byte
	list := p.attributeList(&codeSite)
	for list.next() {
		switch list.name {
		case AttrLineNumberTable:
			rows := p.rows(list.length, 4, "LineNumberTable attribute")
			for ; len(rows) != 0; rows = rows[4:] {
				if uint32(u2(rows, 0)) >= length {
					p.fail("Invalid pc in LineNumberTable")
				}
			}
		case AttrLocalVariableTable:
			variables = append(variables, p.checkVariables(&list, int(length), maxLocals))
		case AttrLocalVariableTypeTable:
			genericVariables = append(genericVariables, p.checkVariables(&list, int(length), maxLocals))
		case AttrStackMapTable:
			list.requireFirst("")
			fallthrough
		default:
			p.skip(list.length)
		}
	}
	if len(variables) != 0 && p.Major >= java5 {
		p.matchVariables(variables, genericVariables)
	}
}

func (p *parser) checkHandlers(codeLength int) {
	start := p.skip(8 * uint32(p.u2()))
	handlers := HandlerTable(p.Data[start:p.at])
	for i := range handlers.Len() {
		switch h := handlers.At(i); {
		case h.Start >= h.End || h.End > codeLength:
			p.fail("Illegal exception table range")
		case h.Target >= codeLength:
			p.fail("Illegal exception table handler")
		case h.CatchType != 0 && p.Pool.Tag(h.CatchType) != TagClass:
			p.fail("Catch type in exception table has bad constant type")
		}
	}
}

// rows reads an attribute that is a count followed by rows of one size.
func (p *parser) rows(length, rowSize uint32, what string) []byte {
	if length != 2+rowSize*uint32(p.u2()) {
		p.fail("%s has wrong length", what)
	}
	start := p.skip(length - 2)
	return p.Data[start:p.at]
}

const variableRowSize = 10

// checkVariables checks a LocalVariableTable or LocalVariableTypeTable, and returns its rows.
func (p *parser) checkVariables(list *attributeList, codeLength, maxLocals int) []byte {
	table := list.name
	rows := p.rows(list.length, variableRowSize, table)
	for row := rows; len(row) != 0; row = row[variableRowSize:] {
		v := localVariableAt(row)
		switch {
		case v.Start >= codeLength:
			p.fail("Invalid start_pc %d in %s", v.Start, table)
		case v.End > codeLength:
			p.fail("Invalid length %d in %s", v.End-v.Start, table)
		case p.Pool.Tag(v.Name) != TagUtf8:
			p.fail("Name index %d in %s has bad constant type", v.Name, table)
		case p.Pool.Tag(v.Descriptor) != TagUtf8:
			p.fail("Signature index %d in %s has bad constant type", v.Descriptor, table)
		}
		p.checkName(v.Name, fieldName)
		slots := 1
		if table == AttrLocalVariableTable {
			p.checkDescriptor(v.Name, v.Descriptor, fieldDescriptor)
			slots = KindOf(p.Pool.UTF8(v.Descriptor)).Slots()
		}
		if v.Slot+slots > maxLocals {
			p.fail("Invalid index %d in %s", v.Slot, table)
		}
	}
	return rows
}

// matchVariables checks that no variable is listed twice, and that each generic one is listed plainly too.
func (p *parser) matchVariables(variables, genericVariables [][]byte) {
	// A row is identified by all of it but its descriptor.
	identity := func(row []byte) uint64 { return uint64(u4(row, 0))<<32 | uint64(u2(row, 4))<<16 | uint64(u2(row, 8)) }
	name := func(row []byte) string { return p.Pool.UTF8(localVariableAt(row).Name) }
	isGeneric := map[uint64]bool{}
	for _, row := range variables {
		for ; len(row) != 0; row = row[variableRowSize:] {
			before := len(isGeneric)
			if isGeneric[identity(row)] = false; len(isGeneric) == before {
				p.fail("Duplicated LocalVariableTable attribute entry for '%s'", name(row))
			}
		}
	}
	for _, row := range genericVariables {
		for ; len(row) != 0; row = row[variableRowSize:] {
			switch already, listed := isGeneric[identity(row)]; {
			case !listed:
				p.refuse(ClassFormatError, "LVTT entry for '%s' in class file %s does not match any LVT entry", name(row), p.name)
			case already:
				p.fail("Duplicated LocalVariableTypeTable attribute entry for '%s'", name(row))
			}
			isGeneric[identity(row)] = true
		}
	}
}
