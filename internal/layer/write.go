package layer

import (
	"io"
	"slices"

	"github.com/cortadovm/cortado/internal/region"
)

// Contents is what a new layer is made from.
type Contents struct {
	Summary
	Title string
	// Sections are the bytes of Meta, Code and Heap.
	Sections [table][]byte
	// Records with one kind and owner are found again in this order.
	Records []Record
}

// writeSize bounds the pieces in which Linux caches the file. A fault maps a whole one, so larger
// ones would make all of a layer count as the memory of a run that uses half.
const writeSize = 64 << 10

// WriteTo writes the layer's file.
func (c *Contents) WriteTo(w io.Writer) (written int64, err error) {
	var sections [sectionCount][]byte
	copy(sections[:], c.Sections[:])
	sections[table], sections[data] = index(c.Records)

	h := header{Title: uint32(len(c.Title)), Summary: c.Summary}
	copy(h.Magic[:], magic)
	var checksums []uint32
	for s, bytes := range sections {
		h.Sizes[s] = uint64(len(bytes))
		for i := range chunksIn(h.Sizes[s]) {
			checksums = append(checksums, checksum(chunkOf(bytes, i)))
		}
	}
	checksumsAt, places, _ := h.extents()
	front := make([]byte, places[0])
	copy(front[copy(front, region.Bytes([]header{h})):], c.Title)
	copy(front[checksumsAt:], region.Bytes(checksums))
	region.Values[header](front)[0].Checksum = checksum(front[checksummedFrom:])

	padding := make([]byte, region.PageSize)
	for _, part := range append([][]byte{front}, sections[:]...) {
		for _, bytes := range append(slices.Collect(slices.Chunk(part, writeSize)), padding[:-len(part)&(region.PageSize-1)]) {
			n, err := w.Write(bytes)
			if written += int64(n); err != nil {
				return written, err
			}
		}
	}
	return written, nil
}

func index(records []Record) (tableBytes, dataBytes []byte) {
	slots := make([]slot, 2*len(records)+1)
	for _, r := range records {
		i := firstSlot(r.Kind, r.Owner, len(slots))
		for slots[i].kind() != 0 {
			i = (i + 1) % len(slots)
		}
		slots[i] = slot{r.Owner, uint32(len(dataBytes)), uint32(len(r.Data))<<8 | uint32(r.Kind)}
		dataBytes = append(append(dataBytes, r.Data...), make([]byte, -len(r.Data)&3)...)
	}
	return region.Bytes(slots), dataBytes
}
