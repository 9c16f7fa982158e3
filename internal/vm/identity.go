package vm

import (
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Identity hashes decide the order of many programs' output, so they should not depend on what
// is in the cache. Each thread draws them from a sequence. Work that the cache can spare draws from
// another, and a mirror, which such work hashes, has a hash of its own from the start.

// IdentityHash returns the identity hash of an object that is not null.
func (t *Thread) IdentityHash(object heap.Ref) int32 {
	word := t.heap.HashWord(object)
	for atomic.LoadUint32(word) == 0 {
		state := t.block.HashState
		state ^= state << 13
		state ^= state >> 17
		state ^= state << 5
		t.block.HashState = state
		atomic.CompareAndSwapUint32(word, 0, state&abi.HashMask)
	}
	return int32(*word)
}

// initialiserHashes numbers the sequence of a library class's initialiser. A call site's has its index.
const initialiserHashes = 1 << 16

// hashSeed returns a well mixed number that is not zero.
func hashSeed(name string, number uint32) uint32 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return max(uint32((uint64(methodarea.HashName(name))<<32|uint64(number))*goldenRatio>>32)&abi.HashMask, 1)
}

// hashApart starts another sequence, and returns the state for resumeHashing.
func (t *Thread) hashApart(name string, number uint32) (outer uint32) {
	outer, t.block.HashState = t.block.HashState, hashSeed(name, number)
	return outer
}

func (t *Thread) resumeHashing(outer uint32) { t.block.HashState = outer }

// hashMirror gives a new mirror its hash. Hidden classes have no lasting name to make one from.
func (t *Thread) hashMirror(c *Class, mirror heap.Ref) {
	var loader uint32 // the built-in ones have one class for a name between them
	if c.Flags&abi.ClassUnloadable != 0 {
		loader = c.State().Loader
	}
	if !c.Element().IsHidden() {
		*t.heap.HashWord(mirror) = hashSeed(c.Name(), ^loader)
	}
}
