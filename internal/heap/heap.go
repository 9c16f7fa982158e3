// Package heap stores Java objects outside the Go heap and collects them.
//
// Objects move. A [Ref] is good until the next [Heap.Collect], unless the [Client]
// shows the collector where it is kept. The package sees layouts and roots, and knows
// nothing of bytecode.
//
// The spaces lie in this order, so that one comparison passes over old objects:
//
//	snapshot | old | large | survivor 0 | eden | survivor 1
//
// Each has the address space for its worst case, and only their combined use is held to
// Config.Max. So promotion cannot fail, and any space can take most of the heap.
//
// A young collection copies what is live in eden and one survivor space to the other,
// or to the old space, and frees large arrays that died young. A full collection marks
// everything and slides it to the bottom of the old space. Large arrays and snapshot
// objects never move.
//
// Between collections, every slot outside the young spaces that holds a young
// reference lies on a dirty card.
package heap

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// Ref is a compressed reference.
type Ref = abi.Ref

// Heap is one VM's objects. Methods that say so need the world stopped; the others may
// be called by any thread that a collection would wait for.
type Heap struct {
	memory
	layout
	space  *region.Region
	config Config
	client Client

	tables *region.Region // holds the tables below and large.granules
	// starts has, for each card of the old space, the object that covers its first byte.
	starts table[Ref]
	// marks has, during a full collection, a bit for every word of every live object,
	// and targets has the new place of each card's first live word.
	marks   table[uint64]
	targets table[Ref]
	// overhangs has then, for each stripe, the end of a live object that starts before it.
	overhangs table[Ref]

	edenBottom uint64 // eden.start, except under stress
	edenTop    atomic.Uint64
	edenLimit  atomic.Uint64
	hugePages  sync.Once
	slowPaths  atomic.Int64 // allocations since the last collection, counted under stress

	mu          sync.Mutex // guards the rest
	oldTop      uint64
	survivors   span // the occupied part of the occupied survivor space
	large       largeSpace
	snapshot    snapshotArea
	policy      policy
	totals      totals
	resident    resident
	prefaulter  prefaulter
	pinned      pinnedSpans // at the last collection
	checksAlone int         // see crew; tests lower it

	references ReferenceLayout
	pending    atomic.Uint32 // the Ref at the head of the pending list
	created    time.Time
}

// New makes an empty heap in space, which must be at least [SpaceSize] bytes long.
func New(space *region.Region, cfg Config, client Client) (*Heap, error) {
	cfg = cfg.withDefaults()
	if err := cfg.check(); err != nil {
		return nil, err
	}
	h := &Heap{
		memory:  memory{unsafe.Pointer(region.At[byte](space, 0))},
		layout:  cfg.layout(),
		space:   space,
		config:  cfg,
		client:  client,
		created: time.Now(),

		checksAlone: checksAlone,
	}
	if space.Size() < h.end() {
		return nil, fmt.Errorf("a heap of %d MB needs %d MB of address space, but has %d MB",
			cfg.Max/mb, h.end()/mb, space.Size()/mb)
	}
	if err := h.reserveTables(); err != nil {
		return nil, err
	}
	h.oldTop = h.old.start
	h.survivors = span{h.survivor[0].start, h.survivor[0].start}
	h.large.top, h.large.highWater = h.largeArea.start, h.largeArea.start
	h.policy = newPolicy(cfg, h.created)
	h.openEden(h.eden.start, 0)
	return h, nil
}

func (h *Heap) reserveTables() (err error) {
	cards := h.end() >> abi.CardShift
	quarter := region.AlignUp(cards*abi.RefSize, region.HugePageSize)
	granules := region.AlignUp(h.end()>>granuleShift*uint64(region.SizeOf[granule]()), region.PageSize)
	stripes := (h.end()>>stripeShift + 1) * abi.RefSize
	if h.tables, err = region.Reserve(4*quarter + granules + stripes); err != nil {
		return err
	}
	h.marks = tableAt[uint64](h.tables, 0)
	h.starts = tableAt[Ref](h.tables, 2*quarter)
	h.targets = tableAt[Ref](h.tables, 3*quarter)
	h.large.granules = tableAt[granule](h.tables, 4*quarter)
	h.overhangs = tableAt[Ref](h.tables, 4*quarter+granules)
	return nil
}

// Close frees the collector's tables. The objects go with the space, which is closed after it.
func (h *Heap) Close() error {
	h.prefaulter.cancel()
	h.prefaulter.running.Wait()
	return h.tables.Close()
}

// Max returns the most bytes that objects may take, not counting the snapshot.
func (h *Heap) Max() uint64 { return h.config.Max }

// IsYoung reports whether the next young collection might move or free an object.
func (h *Heap) IsYoung(ref Ref) bool {
	at := ref.Distance()
	if at < h.largeArea.start {
		return false
	}
	return at >= h.largeArea.end || h.large.stateOf(ref).Load()&largeYoung != 0
}

// IsPinned reports whether an object will never move.
func (h *Heap) IsPinned(ref Ref) bool {
	return ref.Distance() < h.old.start || h.largeArea.contains(ref.Distance())
}

// used returns the bytes that count against Config.Max.
func (h *Heap) used() uint64 { return h.oldUsed() + h.survivors.size() + h.edenUsed().size() }

// oldUsed returns the bytes of the old and large spaces.
func (h *Heap) oldUsed() uint64 { return h.oldTop - h.old.start + h.large.used }

func (h *Heap) edenUsed() span { return span{h.edenBottom, h.edenTop.Load()} }

func (h *Heap) free() uint64 { return h.config.Max - min(h.used(), h.config.Max) }
