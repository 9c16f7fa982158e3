package saved

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/facts"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/tier"
)

// memory is a store, as the second tier sees it.
type memory struct {
	*Store
	world *facts.World
}

// Memory returns what the second tier remembers with.
func (s *Store) Memory(world *facts.World) tier.Memory { return memory{s, world} }

// HasOptimised reports whether the layer has optimised code for a method.
func (s *Store) HasOptimised(m *methodarea.Method) bool {
	return s.layer.First(recordOptimised, uint32(m.Self)) != nil
}

func (s *Store) sharesOptimised() bool { return s.policy.Optimised && !s.abandoned.Load() }

func (s memory) Versions(m *methodarea.Method) (blobs []*code.Blob) {
	if !s.sharesOptimised() {
		return nil
	}
	for at := range s.offsets(recordOptimised, m.Self) {
		if blob := s.blob(at); blob != nil {
			blobs = append(blobs, blob)
		}
	}
	return blobs
}

func (s memory) CanTest(f *facts.Fact) bool {
	for _, at := range f.Members() {
		if at != 0 && !s.layer.Intact(layer.Meta, uint64(at), uint64(min(region.SizeOf[methodarea.Method](), region.SizeOf[methodarea.Field]()))) {
			return false
		}
	}
	return !s.world.Involves(f, s.isDamaged)
}

func (s memory) Adopting(blob *code.Blob) {
	arena := s.vm.ArenaOf(s.vm.Area.Method(blob.Method).Class())
	for _, f := range code.Table[facts.Fact](blob, code.FactTable) {
		if f.Root != 0 {
			arena.Borrow(methodarea.Roots, region.Extent{Start: uint32(f.Root), Size: abi.RefSize})
		}
	}
	s.vm.Code.Register(blob)
	s.used.Add(int64(blob.Size))
}

func (s memory) Compiled(blob *code.Blob) {
	if s.sharesOptimised() {
		const costPerByte = 50
		s.recordCode(recordOptimised, blob, costPerByte)
	}
}

func (s memory) Refuted(all []facts.Fact, i int) {
	v := s.world.VariableOf(all, &all[i])
	if v == 0 || s.Varies(v) {
		return
	}
	record(s.Store, recordVaries, uint32(v), 0, 0, v)
	s.varying.Store(v, true)
}

func (s memory) Varies(v facts.Variable) bool {
	_, seen := s.varying.Load(v)
	return seen || s.layer.First(recordVaries, uint32(v)) != nil
}

// trapRecord is the record of a speculation that has failed.
type trapRecord struct {
	BCI    uint16
	Reason abi.Trap
	Count  uint8
}

func (s memory) Traps(m *methodarea.Method, bci int, reason abi.Trap) int {
	for data := range s.layer.Find(recordTrap, uint32(m.Self)) {
		if t := region.Values[trapRecord](data)[0]; int(t.BCI) == bci && t.Reason == reason {
			return int(t.Count)
		}
	}
	return 0
}

func (s memory) Trapped(m *methodarea.Method, bci int, reason abi.Trap, count int) {
	if s.sharesOptimised() && count > s.Traps(m, bci, reason) {
		const cost = 200_000 // of deoptimising, and of the time in baseline code that follows
		record(s.Store, recordTrap, uint32(m.Self), 0, cost, trapRecord{uint16(bci), reason, uint8(count)})
	}
}

// Profile also records what it returns: the methods that the optimiser looks at are the ones
// whose baseline code later runs will spend little time in.
func (s memory) Profile(m *methodarea.Method) []byte {
	state := m.State()
	var earlier []byte
	if s.sharesOptimised() {
		earlier = s.layer.First(recordProfile, uint32(m.Self))
	}
	blob := s.vm.Code.At(state.Baseline.Load())
	if blob == nil && earlier == nil {
		return nil
	}
	pool, bytecode := m.Class().Pool(), m.Code().Bytecode
	size := len(earlier)
	if blob != nil {
		size = int(blob.ProfileSize)
	}
	cells := make([]byte, size)
	if at := state.Profile.Load(); at != 0 {
		copy(cells, region.Slice[byte](s.vm.Space, at, len(cells)))
	}
	if earlier != nil {
		profile.Merge(cells, earlier, &pool, bytecode)
	}
	s.recordProfile(m, cells)
	if earlier != nil {
		cells = slices.Clone(cells)
		profile.Anonymise(cells, &pool, bytecode, func(class abi.Offset) bool {
			return s.cameWithLayer(class) && s.class(class) == nil || s.vm.Area.Class(class).Stage() == methodarea.Dormant
		})
	}
	return cells
}

func (s *Store) recordProfile(m *methodarea.Method, cells []byte) {
	if !s.IsRecording() || len(cells) > layer.LargestRecord {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.profiles == nil {
		s.profiles = map[abi.Offset][]byte{}
	}
	s.profiles[m.Self] = cells
}
