package vm

import (
	"errors"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// tierMemory is the cache, as the second tier sees it.
type tierMemory VM

// isOrdinary reports whether this run's optimised code is like that of any other.
func (h *tierMemory) isOrdinary() bool {
	o := &h.options.Optimiser
	return !o.Off && !o.Eager && !o.RandomExits && !(*VM)(h).hasAgents()
}

func (h *tierMemory) Versions(m *Method) (blobs []*code.Blob) {
	if !h.isOrdinary() {
		return nil
	}
	for at := range h.saved.offsets(recordOptimised, m.Self) {
		if blob := (*VM)(h).savedBlob(at); blob != nil {
			blobs = append(blobs, blob)
		}
	}
	return blobs
}

func (h *tierMemory) CanTest(f *facts.Fact) bool {
	vm, l := (*VM)(h), h.saved.layer
	isDamaged := func(c *Class) bool { return vm.dormantClass(region.OffsetOf[abi.Offset](h.space, c)) == nil }
	for _, at := range f.Members() {
		if at != 0 && !l.Intact(layer.Meta, uint64(at), uint64(min(region.SizeOf[Method](), region.SizeOf[Field]()))) {
			return false
		}
	}
	return !vm.tiers.world.Involves(f, isDamaged)
}

func (h *tierMemory) Adopting(blob *code.Blob) {
	arena := (*VM)(h).unitOf(h.area.Method(blob.Method).Class()).arena
	for _, f := range code.Table[facts.Fact](blob, code.FactTable) {
		if f.Root != 0 {
			arena.Borrow(methodarea.Roots, region.Extent{Start: uint32(f.Root), Size: abi.RefSize})
		}
	}
	h.code.Register(blob)
	h.saved.used.Add(int64(blob.Size))
}

func (h *tierMemory) Compiled(blob *code.Blob) {
	if h.isOrdinary() {
		const costPerByte = 50
		(*VM)(h).recordCode(recordOptimised, blob, costPerByte)
	}
}

func (h *tierMemory) Refuted(all []facts.Fact, i int) {
	v := h.tiers.world.VariableOf(all, &all[i])
	if v == 0 || h.Varies(v) {
		return
	}
	record(&h.saved, recordVaries, uint32(v), 0, 0, v)
	h.saved.varying.Store(v, true)
}

func (h *tierMemory) Varies(v facts.Variable) bool {
	_, seen := h.saved.varying.Load(v)
	return seen || h.saved.layer.First(recordVaries, uint32(v)) != nil
}

// savedTrap is the record of a speculation that has failed.
type savedTrap struct {
	BCI    uint16
	Reason abi.Trap
	Count  uint8
}

func (h *tierMemory) Traps(m *Method, bci int, reason abi.Trap) int {
	for data := range h.saved.layer.Find(recordTrap, uint32(m.Self)) {
		if t := region.Values[savedTrap](data)[0]; int(t.BCI) == bci && t.Reason == reason {
			return int(t.Count)
		}
	}
	return 0
}

func (h *tierMemory) Trapped(m *Method, bci int, reason abi.Trap, count int) {
	if h.isOrdinary() && count > h.Traps(m, bci, reason) {
		const cost = 200_000 // of deoptimising, and of the time in baseline code that follows
		record(&h.saved, recordTrap, uint32(m.Self), 0, cost, savedTrap{uint16(bci), reason, uint8(count)})
	}
}

// Profile also records what it returns: the methods that the optimiser looks at are the ones
// whose baseline code later runs will spend little time in.
func (h *tierMemory) Profile(m *Method) []byte {
	vm, state := (*VM)(h), m.State()
	var earlier []byte
	if h.isOrdinary() {
		earlier = h.saved.layer.First(recordProfile, uint32(m.Self))
	}
	blob := h.code.At(loadCell(&state.Baseline))
	if blob == nil && earlier == nil {
		return nil
	}
	pool, bytecode := m.Class().Pool(), m.Code().Bytecode
	size := len(earlier)
	if blob != nil {
		size = int(blob.ProfileSize)
	}
	cells := make([]byte, size)
	if at := loadCell(&state.Profile); at != 0 {
		copy(cells, region.Slice[byte](h.space, at, len(cells)))
	}
	if earlier != nil {
		profile.Merge(cells, earlier, &pool, bytecode)
	}
	h.saved.recordProfile(m, cells)
	if earlier != nil {
		cells = slices.Clone(cells)
		profile.Anonymise(cells, &pool, bytecode, func(class abi.Offset) bool {
			return vm.isSaved(class) && vm.dormantClass(class) == nil || h.area.Class(class).Stage() == methodarea.Dormant
		})
	}
	return cells
}

func (s *savedState) recordProfile(m *Method, cells []byte) {
	if !s.recording.Load() || len(cells) > layer.LargestRecord {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.profiles == nil {
		s.profiles = map[abi.Offset][]byte{}
	}
	s.profiles[m.Self] = cells
}

// takeOffers installs any optimised code for a method that was waiting for its facts, and
// returns that for a loop. It moves no objects.
func (t *Thread) takeOffers(m *Method, loop int) *code.Blob {
	t.vm.loaders.mu.RLock()
	defer t.vm.loaders.mu.RUnlock()
	return t.vm.tier().TakeOffers(m, loop, t.resolveLiteral)
}

// hasSavedCode reports whether the layer has optimised code for a method.
func (vm *VM) hasSavedCode(m *Method) bool {
	return vm.saved.layer.First(recordOptimised, uint32(m.Self)) != nil
}

var errNeedsCollection = errors.New("there is no room without a collection")

// resolveLiteral interns the string that a fact is waiting for.
func (t *Thread) resolveLiteral(f *facts.Fact) bool {
	if f.Kind != facts.Literal {
		return false
	}
	c, index := t.vm.area.Class(f.Subject), classfile.Index(f.Detail)
	if c.Stage() == methodarea.Dormant || c.Pool().Tag(index) != classfile.TagString {
		return false
	}
	s, err := t.internName(c.Pool().StringValue(index), func(c *Class, size uint64) (heap.Ref, error) {
		if ref := t.heap.AllocateOld(c.Self, size); ref != 0 {
			return ref, nil
		}
		return 0, errNeedsCollection
	})
	if err == nil {
		t.heap.SetRoot(c.Link(index).Root, s)
	}
	return err == nil
}
