// Package standin writes shared objects that have only a name and symbols at fixed addresses.
// Once one is loaded, the dynamic linker takes it for any library that is needed by that name.
package standin

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Library describes a shared object.
type Library struct {
	Name string
	// Version is the symbol version that all the symbols have.
	Version string
	Symbols map[string]uintptr
}

// The structures and constants below are those of the System V ABI's chapters 4 and 5, and of
// the Linux Standard Base for symbol versions.

type fileHeader struct {
	Identity                                                          [16]byte
	Type, Machine                                                     uint16
	Version                                                           uint32
	Entry, Segments, Sections                                         uint64
	Flags                                                             uint32
	Size, SegmentSize, SegmentCount, SectionSize, SectionCount, Names uint16
}

type segment struct {
	Type, Flags                                          uint32
	Offset, Address, Physical, FileSize, Size, Alignment uint64
}

type symbol struct {
	Name        uint32
	Info, Other uint8
	Section     uint16
	Value, Size uint64
}

type versionDefinition struct {
	Revision, Flags, Index, NameCount uint16
	Hash, Names, Next                 uint32
	Name, NextName                    uint32
}

type dynamicEntry struct{ Tag, Value uint64 }

const (
	sharedObject, machineAMD64 = 3, 62

	segmentLoad, segmentDynamic, segmentStack = 1, 2, 0x6474e551
	readWrite                                 = 6

	globalFunction  = 0x12
	absoluteSection = 0xfff1
	baseVersion     = 1

	tagHash, tagStrings, tagSymbols, tagStringsSize, tagSymbolSize, tagName = 4, 5, 6, 10, 11, 14
	tagVersions, tagDefinitions, tagDefinitionCount                         = 0x6ffffff0, 0x6ffffffc, 0x6ffffffd
)

type writer struct{ file, names []byte }

func (w *writer) name(text string) uint32 {
	at := len(w.names)
	w.names = append(append(w.names, text...), 0)
	return uint32(at)
}

// put appends values of a fixed size, and returns where they start.
func put[T any](w *writer, values ...T) uint64 {
	w.file = append(w.file, make([]byte, -len(w.file)&7)...)
	at := len(w.file)
	w.file, _ = binary.Append(w.file, binary.LittleEndian, values) // fails only for a type without a fixed size
	return uint64(at)
}

// Bytes returns the library's file.
func (l Library) Bytes() []byte {
	headerSize, segmentSize, definitionSize := binary.Size(fileHeader{}), binary.Size(segment{}), uint32(binary.Size(versionDefinition{}))
	const segments = 3
	w := &writer{file: make([]byte, headerSize+segments*segmentSize), names: []byte{0}}

	// The hash table has one bucket, whose chain goes down through all the symbols.
	count := uint32(len(l.Symbols))
	symbols, versions, hashes := []symbol{{}}, []uint16{0}, []uint32{1, count + 1, count, 0}
	for i, name := range slices.Sorted(maps.Keys(l.Symbols)) {
		symbols = append(symbols, symbol{Name: w.name(name), Info: globalFunction, Section: absoluteSection, Value: uint64(l.Symbols[name])})
		versions, hashes = append(versions, 2), append(hashes, uint32(i))
	}
	const namesAt = 20
	own := w.name(l.Name)
	definitions := []versionDefinition{
		{1, baseVersion, 1, 1, hash(l.Name), namesAt, definitionSize, own, 0},
		{1, 0, 2, 1, hash(l.Version), namesAt, 0, w.name(l.Version), 0},
	}
	dynamic := put(w, []dynamicEntry{
		{tagName, uint64(own)}, {tagHash, put(w, hashes...)},
		{tagSymbols, put(w, symbols...)}, {tagSymbolSize, uint64(binary.Size(symbol{}))},
		{tagStrings, put(w, w.names...)}, {tagStringsSize, uint64(len(w.names))},
		{tagVersions, put(w, versions...)}, {tagDefinitions, put(w, definitions...)}, {tagDefinitionCount, 2}, {},
	}...)
	size := uint64(len(w.file))

	var start writer
	put(&start, fileHeader{
		Identity: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: sharedObject, Machine: machineAMD64, Version: 1,
		Segments: uint64(headerSize), Size: uint16(headerSize), SegmentSize: uint16(segmentSize), SegmentCount: segments,
	})
	put(&start,
		segment{segmentLoad, readWrite, 0, 0, 0, size, size, 4096},
		segment{segmentDynamic, readWrite, dynamic, dynamic, dynamic, size - dynamic, size - dynamic, 8},
		segment{Type: segmentStack, Flags: readWrite}) // or every stack would be made executable
	copy(w.file, start.file)
	return w.file
}

func hash(name string) (h uint32) {
	for _, c := range []byte(name) {
		h = h<<4 + uint32(c)
		h ^= h >> 24 & 0xf0
	}
	return h & 0x0fffffff
}
