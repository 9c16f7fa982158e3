package pack

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// makeStatic changes a copy of the command so that it starts without the C library.
//
// The command is linked against that only for JNI, and has no C in it: package purego fills in the
// variables by which Go's runtime learns of cgo. With those empty again, and no interpreter asked
// for, the runtime makes its own threads as in any static program.
func makeStatic(executable []byte) error {
	file, err := elf.NewFile(bytes.NewReader(executable))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return nil
	}
	symbols, _ := file.Symbols() // without them, what follows is not found
	if file.Type != elf.ET_EXEC || !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return strings.Contains(s.Name, "/fakecgo.") }) {
		return errors.New("this cortado command cannot do without it; build one with CGO_ENABLED=0 and without -ldflags=-s")
	}
	for _, symbol := range symbols {
		isHook := strings.HasPrefix(strings.TrimPrefix(symbol.Name, "runtime."), "_cgo_") || symbol.Name == "runtime.iscgo"
		if isHook && elf.ST_TYPE(symbol.Info) == elf.STT_OBJECT && int(symbol.Section) < len(file.Sections) {
			if section := file.Sections[symbol.Section]; section.Type == elf.SHT_PROGBITS {
				clear(executable[section.Offset+symbol.Value-section.Addr:][:symbol.Size])
			}
		}
	}
	var header elf.Header64
	if _, err := binary.Decode(executable, binary.LittleEndian, &header); err != nil {
		return err
	}
	for i, p := range file.Progs {
		if p.Type == elf.PT_INTERP || p.Type == elf.PT_DYNAMIC {
			binary.LittleEndian.PutUint32(executable[header.Phoff+uint64(i)*uint64(header.Phentsize):], uint32(elf.PT_NULL))
		}
	}
	return nil
}
