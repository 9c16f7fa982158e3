// Package stacks provides the memory for Java stacks, outside Go's heap and committed on touch.
package stacks

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

const (
	// Reserved is kept below the limit for @ReservedStackAccess methods, so that an
	// overflow does not leave a lock half taken.
	Reserved    = 16 << 10
	stackMargin = Reserved + 2*abi.StackSlack

	smallestStack = 128 << 10
	largestStack  = 4 << 30
	// chunkBytes bounds a reservation that stacks are carved from. Linux allows a process
	// 65,530 mappings, so stacks cannot have one each.
	chunkBytes = 256 << 20
	// warmStacks of a size keep their memory when they are free. So do more, up to mostWarmStacks,
	// until stackRest has passed: threads come in bursts, and a page fault costs more than a thread.
	warmStacks     = 16
	mostWarmStacks = 8192
	stackRest      = time.Second
)

// Stack is a thread's frames, with its thread block at the top.
type Stack struct {
	chunk       *region.Region
	start, size uint64
}

// Top is the address above the first frame.
func (s Stack) Top() uintptr {
	return (s.chunk.Base() + uintptr(s.start+s.size) - abi.ThreadSize) &^ 63
}

// Block returns the thread block, which lies at the top.
func (s Stack) Block() *abi.Thread { return region.Absolute[abi.Thread](s.Top()) }

// Limit is the address below which a frame overflows the stack.
func (s Stack) Limit() uintptr { return s.chunk.Base() + uintptr(s.start) + stackMargin }

// Pool carves Java stacks from large reservations, and reuses them.
type Pool struct {
	mu        sync.Mutex
	chunks    []*region.Region
	free      map[uint64]*freeStacks // by size
	cooling   *time.Timer            // set while there are more warm stacks than are kept
	releasing sync.WaitGroup         // counts that timer
}

// freeStacks are warm while they have their memory.
type freeStacks struct{ warm, cold []Stack }

// Take returns a stack of at least a size. It may hold what its last thread left.
func (p *Pool) Take(size uint64) (Stack, error) {
	size = region.AlignUp(min(max(size, smallestStack), largestStack), smallestStack)
	p.mu.Lock()
	defer p.mu.Unlock()
	free := p.free[size]
	if free == nil {
		if free = new(freeStacks); p.free == nil {
			p.free = map[uint64]*freeStacks{}
		}
		p.free[size] = free
	}
	list := &free.warm
	if len(*list) == 0 {
		list = &free.cold
	}
	if len(*list) == 0 {
		chunk, err := p.reserve(size, max(1, min(chunkBytes/size, 8<<min(len(p.chunks), 8))))
		if err != nil {
			return Stack{}, err
		}
		chunk.AvoidHugePages(0, chunk.Size())
		p.chunks = append(p.chunks, chunk)
		for i := range chunk.Size() / size {
			*list = append(*list, Stack{chunk, i * size, size})
		}
	}
	s := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	return s, nil
}

// Give takes back a stack that no thread is using.
func (p *Pool) Give(s Stack) {
	p.mu.Lock()
	free := p.free[s.size]
	free.warm = append(free.warm, s)
	warm := len(free.warm)
	if warm > warmStacks && p.cooling == nil {
		p.releasing.Add(1)
		p.cooling = time.AfterFunc(stackRest, p.coolAll)
	}
	p.mu.Unlock()
	if warm > mostWarmStacks {
		p.cool(free, mostWarmStacks/2)
	}
}

func (p *Pool) coolAll() {
	defer p.releasing.Done()
	p.mu.Lock()
	lists := slices.Collect(maps.Values(p.free))
	p.cooling = nil
	p.mu.Unlock()
	for _, free := range lists {
		p.cool(free, warmStacks)
	}
}

// cool makes no system call under the lock: when thousands of threads end together, a new
// one would queue behind them all.
func (p *Pool) cool(free *freeStacks, kept int) {
	p.mu.Lock()
	excess := max(len(free.warm)-kept, 0)
	batch := free.warm[:excess]
	free.warm = slices.Clone(free.warm[excess:])
	p.mu.Unlock()
	if excess > 0 {
		releaseStacks(batch)
		p.mu.Lock()
		free.cold = append(free.cold, batch...)
		p.mu.Unlock()
	}
}

func releaseStacks(stacks []Stack) {
	slices.SortFunc(stacks, func(a, b Stack) int { return cmp.Compare(a.Top(), b.Top()) })
	run := stacks[0]
	for _, s := range stacks[1:] {
		if s.chunk == run.chunk && s.start == run.start+run.size {
			run.size += s.size
		} else {
			run.chunk.Release(run.start, run.size)
			run = s
		}
	}
	run.chunk.Release(run.start, run.size)
}

// Close frees every stack.
func (p *Pool) Close() error {
	p.mu.Lock()
	if p.cooling != nil && p.cooling.Stop() {
		p.releasing.Done()
	}
	p.mu.Unlock()
	p.releasing.Wait()
	var failures []error
	for _, chunk := range p.chunks {
		failures = append(failures, chunk.Close())
	}
	return errors.Join(failures...)
}
