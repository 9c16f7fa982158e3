package intrinsics

import (
	"bytes"

	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/region"
)

const (
	chachaRows = 4
	// chachaGroups is how many sets of rows fit in the registers. A vector has the same row of two blocks.
	chachaGroups = 3
)

// chacha makes some blocks of key stream (RFC 8439, 2.3), and returns their size. The library has
// checked that there is room for sixteen, and discards any that follow the counter's last value.
func (g *Generator) chacha() {
	const w, counterRow, doubleRounds = asm.W256, 3, 10
	state, out, left, spare := g.p[0], g.p[1], g.t[0], g.v[chachaRows*chachaGroups]
	initial := func(row int) asm.Mem { return asm.At(g.Regs.SP, -int32(row+1)*w.Bytes()) }
	addInitial := func(dst asm.Reg, group, row int) {
		if g.Vector(asm.Add, asm.I32, w, dst, dst, asm.M(initial(row))); row == counterRow {
			numbers := []int32{0: int32(2 * group), 4: int32(2*group + 1), 7: 0}
			g.Vector(asm.Add, asm.I32, w, dst, dst, asm.M(g.Literal(region.Bytes(numbers))))
		}
	}
	g.loadElements(state, state)
	g.loadElements(out, out)
	for row := range chachaRows {
		from := blockAt(state, row)
		if row == 0 {
			from = g.Literal([]byte("expand 32-byte k"))
		}
		g.Load(asm.W128, spare, from)
		g.Store(asm.W128, initial(row), asm.R(spare))
		g.Store(asm.W128, initial(row).Plus(blockSize), asm.R(spare))
	}
	for i, r := range g.v[:chachaRows*chachaGroups] {
		g.VectorZero(r)
		addInitial(r, i/chachaRows, i%chachaRows)
	}

	g.Const(left, doubleRounds)
	again := g.here()
	g.chachaRound(spare, 1)
	g.chachaRound(spare, 3)
	g.BinaryFlags(asm.Sub, asm.W32, left, left, asm.Imm(1))
	g.JumpIf(asm.NotZero, again)

	for i, r := range g.v[:chachaRows*chachaGroups] {
		group, row, both := i/chachaRows, i%chachaRows, initial(chachaRows)
		addInitial(r, group, row)
		g.Store(w, both, asm.R(r))
		g.Load(asm.W128, spare, both.Plus(blockSize))
		g.Store(asm.W128, blockAt(out, 2*group*chachaRows+row), asm.R(r))
		g.Store(asm.W128, blockAt(out, (2*group+1)*chachaRows+row), asm.R(spare))
	}
	g.finish(asm.Imm(2 * chachaGroups * chachaRows * blockSize))
}

// chachaRound mixes the columns, and then turns each row by its number times turn. A turn of one
// makes columns of the diagonals, and one of three undoes that.
func (g *Generator) chachaRound(spare asm.Reg, turn int) {
	const w = asm.W256
	shuffle := func(r asm.Reg, source func(i int) int) {
		var order [blockSize]byte
		for i := range order {
			order[i] = byte(source(i))
		}
		g.Shuffle(w, r, r, asm.M(g.Literal(bytes.Repeat(order[:], 2))))
	}
	for step, count := range [...]int{16, 12, 8, 7} {
		for group := range chachaGroups {
			rows := g.v[group*chachaRows:]
			sum, mixed := rows[step%2*2], rows[3-step%2*2]
			g.Vector(asm.Add, asm.I32, w, sum, sum, asm.R(rows[1+step%2*2]))
			g.Vector(asm.Xor, asm.I32, w, mixed, mixed, asm.R(sum))
			if count%8 == 0 {
				shuffle(mixed, func(i int) int { return i&^3 | (i-count/8)&3 })
				continue
			}
			g.VectorShift(asm.Shr, asm.I32, w, spare, mixed, asm.Imm(int32(32-count)))
			g.VectorShift(asm.Shl, asm.I32, w, mixed, mixed, asm.Imm(int32(count)))
			g.Vector(asm.Or, asm.I32, w, mixed, mixed, asm.R(spare))
		}
	}
	for i, r := range g.v[:chachaRows*chachaGroups] {
		if row := i % chachaRows; row != 0 {
			shuffle(r, func(i int) int { return (i + 4*row*turn) % blockSize })
		}
	}
}
