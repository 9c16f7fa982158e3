package stacks

import (
	"slices"

	"github.com/cortadovm/cortado/internal/region"
)

// reserve makes a chunk for count stacks of a size, or for fewer if address space is short.
// The caller holds the lock.
func (p *Pool) reserve(size, count uint64) (*region.Region, error) {
	chunk, err := region.Reserve(count * size)
	if err != nil {
		p.closeUnusedChunks()
	}
	for ; err != nil && count > 0; count /= 2 {
		chunk, err = region.Reserve(count * size)
	}
	return chunk, err
}

func (p *Pool) closeUnusedChunks() {
	freeBytes := map[*region.Region]uint64{}
	for _, free := range p.free {
		for _, s := range slices.Concat(free.warm, free.cold) {
			freeBytes[s.chunk] += s.size
		}
	}
	isUnused := func(chunk *region.Region) bool { return freeBytes[chunk] == chunk.Size() }
	goes := func(s Stack) bool { return isUnused(s.chunk) }
	for _, free := range p.free {
		free.warm, free.cold = slices.DeleteFunc(free.warm, goes), slices.DeleteFunc(free.cold, goes)
	}
	p.chunks = slices.DeleteFunc(p.chunks, func(chunk *region.Region) bool {
		if isUnused(chunk) {
			_ = chunk.Close() // it is a whole mapping of ours
		}
		return isUnused(chunk)
	})
}
