package layer

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/region"
)

// ErrDamaged reports a file that is not, or no longer, what was written.
var ErrDamaged = errors.New("the file is damaged")

// Layer is an open layer. It is safe for concurrent use.
type Layer struct {
	Summary
	Title string
	// Recheck says that the module image has been copied or touched since the layer was made,
	// so each class from it must be compared with its saved copy.
	Recheck bool
	// IsBoot says that it is the layer that applications start from.
	IsBoot bool

	fd       int
	file     []byte // all of it, mapped
	sections [sectionCount]section
	slots    []slot
	damaged  atomic.Bool
}

type section struct {
	place     uint64
	bytes     []byte
	checksums []uint32
	verified  []atomic.Bool
}

// Open maps a layer's file, and checks its header. It takes over the descriptor, even if it fails.
func Open(fd int, size int64) (*Layer, error) {
	l := &Layer{fd: fd}
	if err := l.open(size); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Layer) open(size int64) (err error) {
	if size < region.PageSize {
		return ErrDamaged
	}
	if l.file, err = unix.Mmap(l.fd, 0, int(size), unix.PROT_READ, unix.MAP_PRIVATE); err != nil {
		return fmt.Errorf("map the file: %w", err)
	}
	h := region.Values[header](l.file)[0]
	if string(h.Magic[:]) != magic || int64(h.Title) > size || slices.Max(h.Sizes[:]) > uint64(size) {
		return ErrDamaged
	}
	checksumsAt, places, wanted := h.extents()
	if wanted != uint64(size) || checksum(l.file[checksummedFrom:places[0]]) != h.Checksum {
		return ErrDamaged
	}
	l.Summary, l.Title = h.Summary, string(l.file[region.SizeOf[header]():][:h.Title])
	checksums := region.Values[uint32](l.file[checksumsAt:places[0]])
	for s, bytes := range h.Sizes {
		chunks := chunksIn(bytes)
		l.sections[s] = section{places[s], l.file[places[s]:][:bytes], checksums[:chunks], make([]atomic.Bool, chunks)}
		checksums = checksums[chunks:]
	}
	l.slots = region.Values[slot](l.sections[table].bytes)
	return nil
}

// Close unmaps the index. What MapInto mapped goes with the address space.
func (l *Layer) Close() (err error) {
	if l.file != nil {
		err = unix.Munmap(l.file)
	}
	return errors.Join(err, l.CloseFile())
}

// CloseFile gives up the descriptor, which MapInto and CopyInto need.
func (l *Layer) CloseFile() (err error) {
	if l.fd >= 0 {
		err, l.fd = unix.Close(l.fd), -1
	}
	return err
}

// CanExecute reports whether the layer's file system lets code be mapped from it.
func (l *Layer) CanExecute() bool {
	page, err := unix.Mmap(l.fd, 0, region.PageSize, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_PRIVATE)
	return err == nil && unix.Munmap(page) == nil
}

// Size returns the bytes in a section.
func (l *Layer) Size(s Section) uint64 { return uint64(len(l.sections[s].bytes)) }

// CodeTop returns where code that is not the layer's may start.
func (l *Layer) CodeTop() abi.Offset {
	return abi.Offset(region.AlignUp(code.BlobsStart+l.Size(Code), region.PageSize))
}

// Bytes returns a section as the file has it, unverified.
func (l *Layer) Bytes(s Section) []byte {
	return l.file[l.sections[s].place:][:l.Size(s)]
}

// MapInto maps sections privately at their places in a VM's address space.
func (l *Layer) MapInto(space *region.Region, sections ...Section) error {
	for _, s := range sections {
		protection, size := unix.PROT_READ|unix.PROT_WRITE, l.Size(s)
		if s == Code {
			protection = unix.PROT_READ | unix.PROT_EXEC
		}
		if size == 0 {
			continue
		}
		err := space.MapFile(s.Start(), region.AlignUp(size, region.PageSize), l.fd, int64(l.sections[s].place), protection, unix.MAP_PRIVATE)
		if err != nil {
			return fmt.Errorf("map the cache: %w", err)
		}
		// Verifying through the mapping that is used costs no page faults of its own.
		l.sections[s].bytes = region.Slice[byte](space, s.Start(), int(size))
	}
	return nil
}

// CopyInto reads a section to its place in a VM's address space, and verifies the copy. That is
// cheaper than mapping pages that will nearly all be changed.
func (l *Layer) CopyInto(space *region.Region, s Section) bool {
	part, target := &l.sections[s], region.Slice[byte](space, s.Start(), int(l.Size(s)))
	space.Populate(s.Start(), region.AlignUp(l.Size(s), region.PageSize))
	if n, err := unix.Pread(l.fd, target, int64(part.place)); err != nil || n != len(target) {
		l.Condemn()
	}
	for i, sum := range part.checksums {
		if checksum(chunkOf(target, i)) != sum {
			l.Condemn()
		}
	}
	return !l.Damaged()
}

// Damaged reports whether a checksum has failed.
func (l *Layer) Damaged() bool { return l.damaged.Load() }

// Condemn makes the layer count as damaged.
func (l *Layer) Condemn() { l.damaged.Store(true) }

// Intact verifies the bytes of a section at a distance from a VM's base. Whoever changes
// mapped bytes must have verified them first.
func (l *Layer) Intact(s Section, at, size uint64) bool { return l.verify(s, at-s.Start(), size) }

func (l *Layer) verify(s Section, at, size uint64) bool {
	part := &l.sections[s]
	if at > l.Size(s) || size > l.Size(s)-at {
		l.Condemn()
	}
	for i := int(at / chunkSize); i < chunksIn(at+size) && !l.Damaged(); i++ {
		if part.verified[i].Load() {
			continue
		}
		// Another thread may verify the chunk and change it while this one sums it.
		if checksum(chunkOf(part.bytes, i)) == part.checksums[i] {
			part.verified[i].Store(true)
		} else if !part.verified[i].Load() {
			l.Condemn()
		}
	}
	return !l.Damaged()
}

// WhollyIntact verifies everything.
func (l *Layer) WhollyIntact() bool {
	for s := range sectionCount {
		l.verify(s, 0, l.Size(s))
	}
	return !l.Damaged()
}

func (l *Layer) slotAt(i int) (slot, bool) {
	size := uint64(region.SizeOf[slot]())
	if !l.verify(table, uint64(i)*size, size) {
		return slot{}, false
	}
	return l.slots[i], l.slots[i].kind() != 0
}

func (l *Layer) dataOf(s slot) []byte { return l.sections[data].bytes[s.Start:][:s.size()] }

// Find yields the data of the records with a kind and an owner. A nil layer has none.
func (l *Layer) Find(kind Kind, owner uint32) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if l == nil {
			return
		}
		for i := firstSlot(kind, owner, len(l.slots)); ; i = (i + 1) % len(l.slots) {
			s, used := l.slotAt(i)
			if !used || s.Owner == owner && s.kind() == kind &&
				(!l.verify(data, uint64(s.Start), uint64(s.size())) || !yield(l.dataOf(s))) {
				return
			}
		}
	}
}

// First returns the data of the first record that Find yields, or nil.
func (l *Layer) First(kind Kind, owner uint32) []byte {
	for data := range l.Find(kind, owner) {
		return data
	}
	return nil
}

// Records returns every record, in the order that they were written. The layer must be wholly intact.
func (l *Layer) Records() []Record {
	used := slices.DeleteFunc(slices.Clone(l.slots), func(s slot) bool { return s.kind() == 0 })
	// An empty record starts where the next one does.
	slices.SortFunc(used, func(a, b slot) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.size(), b.size())) })
	records := make([]Record, len(used))
	for i, s := range used {
		records[i] = Record{s.kind(), s.Owner, l.dataOf(s)}
	}
	return records
}
