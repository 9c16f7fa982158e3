package ir

import "slices"

// Loop is a natural loop.
type Loop struct {
	Header *Block
	Outer  *Loop
	Blocks []*Block // a stretch of Func.Blocks, inner loops included
	Trips  float32  // executions of the header for each entry
	Writes AliasSet
	IsLeaf bool // has no inner loop

	size, placed int32
}

// Preheader returns the block from which the loop is entered.
func (l *Loop) Preheader() *Block { return l.Header.Preds[0] }

// Latch returns the block that jumps back to the header.
func (l *Loop) Latch() *Block { return l.Header.Preds[1] }

// Contains reports whether b is in the loop or one within it.
func (l *Loop) Contains(b *Block) bool {
	return b.Loop != nil && uint32(b.Index-l.Header.Index) < uint32(len(l.Blocks))
}

// MostTrips is the length from which loops count as equally long. It keeps frequencies finite.
const MostTrips = 500

// Analyse drops unreachable blocks, orders the rest with each loop in one stretch and
// likely successors first, and finds dominators, loops and frequencies.
func (f *Func) Analyse() {
	f.epoch++
	f.order = f.order[:0]
	f.postorder(f.Entry)
	slices.Reverse(f.order)
	for i, b := range f.order {
		b.Index, b.Loop = int32(i), nil
	}
	for _, b := range f.order {
		f.findDominator(b)
	}
	f.findLoops()
	f.placeBlocks()
	f.estimateFrequencies()
}

func (f *Func) postorder(b *Block) {
	b.mark = f.epoch
	// What is visited last comes first in the reversed order.
	var likeliest *Block
	for _, succ := range b.Succs {
		if likeliest == nil || succ.Chance > likeliest.Chance {
			likeliest = succ
		}
	}
	for _, succ := range slices.Backward(b.Succs) {
		if succ != likeliest && succ.mark != f.epoch {
			f.postorder(succ)
		}
	}
	if likeliest != nil && likeliest.mark != f.epoch {
		f.postorder(likeliest)
	}
	f.order = append(f.order, b)
}

// findDominator needs one pass only, because the graph is reducible.
func (f *Func) findDominator(b *Block) {
	b.Idom, b.Depth = nil, 0
	for i := len(b.Preds) - 1; i >= 0; i-- {
		switch pred := b.Preds[i]; {
		case pred.mark != f.epoch:
			b.RemovePred(i)
		case pred.Index >= b.Index:
		case b.Idom == nil:
			b.Idom = pred
		default:
			b.Idom = CommonDominator(b.Idom, pred)
		}
	}
	if b.Idom != nil {
		b.Depth = b.Idom.Depth + 1
	}
}

func (f *Func) findLoops() {
	f.Loops = f.Loops[:0]
	for _, b := range slices.Backward(f.order) {
		if len(b.Preds) == 2 && b.Preds[1].Index >= b.Index {
			loop := f.loops.New()
			loop.Header, loop.IsLeaf, loop.size = b, true, 1
			b.Loop = loop
			loop.claim(b.Preds[1])
			f.Loops = append(f.Loops, loop)
		}
	}
}

// claim adds b, and the blocks on the way to it from the header, to the loop.
func (l *Loop) claim(b *Block) {
	if b.Loop == nil {
		b.Loop = l
		l.size++
		for _, pred := range b.Preds {
			l.claim(pred)
		}
		return
	}
	inner := b.Loop
	for inner.Outer != nil {
		inner = inner.Outer
	}
	if inner != l {
		inner.Outer, l.IsLeaf = l, false
		l.size += inner.size
		l.claim(inner.Preheader())
	}
}

// placeBlocks keeps the reverse postorder, but reserves a stretch for each loop when its header comes.
func (f *Func) placeBlocks() {
	f.Blocks = Zeroed(f.Blocks, len(f.order))
	var outside Loop
	for _, b := range f.order {
		loop := b.Loop
		if b.IsHeader() {
			outer := loop.Outer
			if outer == nil {
				outer = &outside
			}
			loop.placed = outer.placed
			outer.placed += loop.size
			loop.Blocks = f.Blocks[loop.placed:outer.placed]
		} else if loop == nil {
			loop = &outside
		}
		b.Index = loop.placed
		f.Blocks[b.Index] = b
		loop.placed++
	}
}

func (f *Func) estimateFrequencies() {
	for _, loop := range f.Loops {
		propagateFrequency(loop.Blocks)
		loop.Trips = 1 / max(1-loop.Latch().Frequency, 1.0/MostTrips)
	}
	propagateFrequency(f.Blocks)
}

// propagateFrequency sets frequencies relative to the first block's.
func propagateFrequency(blocks []*Block) {
	const ceiling = 1e15
	blocks[0].Frequency = 1
	for _, b := range blocks[1:] {
		switch {
		case b.IsHeader():
			b.Frequency = min(b.Preds[0].Frequency*b.Loop.Trips, ceiling)
		case len(b.Preds[0].Succs) > 1:
			b.Frequency = b.Preds[0].Frequency * b.Chance
		default:
			b.Frequency = 0
			for _, pred := range b.Preds {
				b.Frequency += pred.Frequency
			}
		}
	}
}

// FindLoopWrites sets the Writes of every loop.
func (f *Func) FindLoopWrites() {
	for _, loop := range f.Loops {
		loop.Writes = 0
	}
	for _, b := range f.Blocks {
		if b.Loop != nil {
			for _, v := range b.Values {
				b.Loop.Writes |= v.Writes()
			}
		}
	}
	for _, loop := range f.Loops {
		if loop.Outer != nil {
			loop.Outer.Writes |= loop.Writes
		}
	}
}
