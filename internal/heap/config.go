package heap

import (
	"fmt"
	"runtime"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

const (
	kb = 1 << 10
	mb = 1 << 20
	gb = 1 << 30
)

// Bounds on a [Config].
const (
	SmallestMax = 2 * mb
	// LargestMax is what compressed references can reach beside the other spaces.
	// A larger Config.Max is cut down to it.
	LargestMax      = 27 * gb
	LargestSnapshot = 512 * mb

	largestEden = 1 * gb
	mostWorkers = 16
)

// Config sizes a heap. Sizes are in bytes, and zero asks for the default.
type Config struct {
	// Max bounds the objects outside the snapshot. The default is DefaultMax(25), which
	// reads files: set Max to do that once for SpaceSize and New.
	Max uint64
	// Initial is how far the old generation may grow before a full collection is
	// considered. Memory is still taken only as it is used.
	Initial uint64
	// Young fixes the size of eden, which otherwise adapts to the program.
	Young uint64
	// SnapshotSize is the room kept at abi.HeapStart for an image; see [Heap.Adopt].
	SnapshotSize uint64
	// Workers bounds the goroutines of one collection. The default is GOMAXPROCS.
	Workers int

	// Stress, if positive, makes buffers tiny and asks for a collection after that many
	// calls of Allocate. Some of those are full, and freed memory is poisoned.
	Stress int
	// Verify runs [Heap.Verify] around every collection, and panics if it fails.
	Verify bool
}

func (c Config) withDefaults() Config {
	if c.Max == 0 {
		c.Max = DefaultMax(25)
	}
	c.Max = region.AlignUp(min(c.Max, LargestMax), region.PageSize)
	c.Initial = min(c.Initial, c.Max)
	if c.Young != 0 {
		c.Young = region.AlignUp(min(max(c.Young, 2*LargeSize), c.Max/2, largestEden), region.PageSize)
	}
	if c.Workers <= 0 {
		c.Workers = min(runtime.GOMAXPROCS(0), mostWorkers)
	}
	return c
}

func (c Config) check() error {
	if c.Max < SmallestMax {
		return fmt.Errorf("a maximum heap of %d KB is too small: it needs at least %d MB", c.Max/kb, SmallestMax/mb)
	}
	if c.SnapshotSize > LargestSnapshot {
		return fmt.Errorf("a heap snapshot of %d MB is over the limit of %d MB", c.SnapshotSize/mb, LargestSnapshot/mb)
	}
	return nil
}

// SpaceSize returns how long a VM's region must be to hold the heap that cfg describes.
func SpaceSize(cfg Config) uint64 {
	cfg.SnapshotSize = min(cfg.SnapshotSize, LargestSnapshot) // New reports the excess
	l := cfg.withDefaults().layout()
	return l.end()
}

// span is a range of distances from the base.
type span struct{ start, end uint64 }

func (s span) size() uint64            { return s.end - s.start }
func (s span) contains(at uint64) bool { return at-s.start < s.end-s.start }

// layout is the address space of each part of the heap.
type layout struct {
	old       span // the snapshot area lies below it
	largeArea span
	survivor  [2]span
	eden      span
}

func (l *layout) end() uint64 { return l.survivor[1].end + region.PageSize } // copying reads a little past an object

// edenLeadIn is the start of eden that lies before a huge page boundary, so that a
// program that allocates little never takes a huge page.
const edenLeadIn = 1 * mb

func (c Config) layout() layout {
	huge := func(n uint64) uint64 { return region.AlignUp(n, region.HugePageSize) }
	eden := c.Young
	if eden == 0 {
		eden = min(c.Max/2, largestEden)
	}
	eden, survivor := huge(eden), huge(eden/2)
	young := edenLeadIn*2 + eden + 2*survivor
	// One young collection can overshoot Max by what its copy buffers waste.
	old := huge(c.Max + (eden+survivor)/copyWasteRatio*2 + mostWorkers*copyBufferSize)

	next := abi.HeapStart + huge(c.SnapshotSize)
	take := func(size uint64) span {
		next += size
		return span{next - size, next}
	}
	var l layout
	l.old = take(old)
	// Twice Max leaves room for gaps. Arrays that find no place here go to the old space.
	l.largeArea = take(min(huge(2*c.Max), abi.SpaceEnd-region.HugePageSize-young-next))
	l.survivor[0] = take(survivor + edenLeadIn)
	l.eden = take(edenLeadIn + eden)
	l.survivor[1] = take(survivor)
	return l
}

const (
	copyBufferSize = 32 * kb
	copyWasteRatio = 32
)
