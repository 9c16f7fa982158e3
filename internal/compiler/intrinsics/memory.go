package intrinsics

import "github.com/cortadovm/cortado/internal/asm"

// The sequences here cover a run of bytes with a few accesses that may overlap, one from each
// end. Provided that the run is whole, aligned elements, no access splits an element.

// unroll is how many vectors a loop handles at a time.
const unroll = 4

// bySize emits piece for each class of size up to a loop's step, and jumps to long above that.
// piece must cover count values of its width from each end of the size bytes.
func (g *Generator) bySize(size asm.Reg, long asm.Label, finish func(), piece func(w asm.Width, count int32)) {
	widest := g.VectorWidth()
	emit := func(w asm.Width, count int32) {
		piece(w, count)
		if w == asm.W256 {
			g.EndVectors()
		}
		finish()
	}
	short := g.NewLabel()
	g.compare(size, asm.Below, asm.Imm(asm.W128.Bytes()), short)
	for w := asm.W128; w <= widest; w++ {
		larger := g.NewNearLabel()
		g.compare(size, asm.Above, asm.Imm(2*w.Bytes()), larger)
		emit(w, 1)
		g.Bind(larger)
	}
	g.compare(size, asm.Above, asm.Imm(unroll*widest.Bytes()), long)
	emit(widest, unroll/2)

	g.Bind(short)
	for _, w := range [...]asm.Width{asm.W64, asm.W32, asm.W16, asm.W8} {
		smaller := g.NewNearLabel()
		g.compare(size, asm.Below, asm.Imm(w.Bytes()), smaller)
		emit(w, 1)
		g.Bind(smaller)
	}
	finish()
}

// ends returns the addresses of count values from the start of a run, and then from its end.
func ends(start, size asm.Reg, w asm.Width, count int32) (addresses []asm.Mem) {
	for i := range count {
		addresses = append(addresses, asm.At(start, i*w.Bytes()))
	}
	for i := range count {
		addresses = append(addresses, asm.Indexed(start, size, 1, (i-count)*w.Bytes()))
	}
	return addresses
}

func (g *Generator) loadAll(w asm.Width, regs []asm.Reg, from []asm.Mem) {
	for i, address := range from {
		g.Load(w, regs[i], address)
	}
}

func (g *Generator) storeAll(w asm.Width, to []asm.Mem, regs []asm.Reg) {
	for i, address := range to {
		g.Store(w, address, asm.R(regs[i]))
	}
}

// stride returns the addresses of one loop step's vectors.
func (g *Generator) stride(start, offset asm.Reg) (addresses []asm.Mem) {
	for i := range int32(unroll) {
		addresses = append(addresses, asm.Indexed(start, offset, 1, i*g.VectorWidth().Bytes()))
	}
	return addresses
}

// moveBytes is memmove, and ends every path with finish. It destroys the temps and Scratch.
func (g *Generator) moveBytes(to, from, size asm.Reg, finish func()) {
	long := g.NewLabel()
	g.bySize(size, long, finish, func(w asm.Width, count int32) {
		regs := g.v
		if w < asm.W128 {
			regs = g.t[:]
		}
		g.loadAll(w, regs, ends(from, size, w, count))
		g.storeAll(w, ends(to, size, w, count), regs)
	})

	// The two ends are loaded first and stored last. The loops' stores are aligned.
	w, offset, last := g.VectorWidth(), g.t[0], g.t[1]
	step, edges, backward, done := unroll*w.Bytes(), g.v[unroll:], g.NewLabel(), g.NewLabel()
	copyStep := func() {
		g.loadAll(w, g.v, g.stride(from, offset))
		g.storeAll(w, g.stride(to, offset), g.v)
	}
	g.Bind(long)
	g.loadAll(w, edges, ends(from, size, w, unroll))
	g.Binary(asm.Add, asm.W64, last, size, asm.Imm(-step))
	g.Binary(asm.Sub, asm.W64, g.scratch, to, asm.R(from))
	g.compare(g.scratch, asm.Below, asm.R(size), backward)
	g.loopUpwards(to, offset, last, done, copyStep)

	g.Bind(backward)
	g.Binary(asm.Add, asm.W64, offset, to, asm.R(last))
	g.Binary(asm.And, asm.W64, offset, offset, asm.Imm(-w.Bytes()))
	g.Binary(asm.Sub, asm.W64, offset, offset, asm.R(to))
	g.compare(offset, asm.LessEqual, asm.Imm(0), done)
	again := g.here()
	copyStep()
	g.add(offset, -step)
	g.compare(offset, asm.Greater, asm.Imm(0), again)

	g.Bind(done)
	g.storeAll(w, ends(to, size, w, unroll), edges)
	g.EndVectors()
	finish()
}

// loopUpwards runs body at each step's offset below last, from the first at which to is aligned.
func (g *Generator) loopUpwards(to, offset, last asm.Reg, done asm.Label, body func()) {
	w := g.VectorWidth()
	g.Unary(asm.Neg, asm.W64, offset, to)
	g.Binary(asm.And, asm.W32, offset, offset, asm.Imm(w.Bytes()-1))
	g.compare(offset, asm.AboveEqual, asm.R(last), done)
	g.Align(16)
	again := g.here()
	body()
	g.add(offset, unroll*w.Bytes())
	g.compare(offset, asm.Below, asm.R(last), again)
	g.Jump(done)
}

// fillBytes stores a value of a width over and over, and returns. It needs vectors.
func (g *Generator) fillBytes(to, size, value asm.Reg, valueWidth asm.Width) {
	pattern, long, done := g.v[0], g.NewLabel(), g.NewLabel()
	fill := func(w asm.Width, addresses []asm.Mem) {
		source := pattern
		if w < asm.W128 {
			source = value
		}
		for _, address := range addresses {
			g.Store(w, address, asm.R(source))
		}
	}
	g.Broadcast(asm.Lane(valueWidth), asm.W128, pattern, asm.R(value))
	g.Move(asm.W64, value, asm.R(pattern))
	w := g.VectorWidth()
	g.bySize(size, long, g.Return, func(w asm.Width, count int32) {
		if w > asm.W128 {
			g.Broadcast(asm.I64, w, pattern, asm.R(pattern))
		}
		fill(w, ends(to, size, w, count))
	})
	g.Bind(long)
	g.Broadcast(asm.I64, w, pattern, asm.R(pattern))
	offset, last := g.result, g.scratch
	g.Binary(asm.Add, asm.W64, last, size, asm.Imm(-unroll*w.Bytes()))
	g.loopUpwards(to, offset, last, done, func() { fill(w, g.stride(to, offset)) })
	g.Bind(done)
	fill(w, ends(to, size, w, unroll))
	g.EndVectors()
	g.Return()
}
