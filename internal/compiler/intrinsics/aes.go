package intrinsics

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
	"github.com/cortadovm/cortado/internal/methodarea"
)

const (
	cipherPackage = "com/sun/crypto/provider/"
	blockSize     = 16
	// inFlight is how many blocks hide the latency of a round.
	inFlight = 8
)

func cipherRoutine(class, name string) builder {
	switch class + "." + name {
	case "AESCrypt.implEncryptBlock":
		return func(g *Generator) { g.cryptBlock(false) }
	case "AESCrypt.implDecryptBlock":
		return func(g *Generator) { g.cryptBlock(true) }
	case "CounterMode.implCrypt":
		return (*Generator).counterMode
	case "CipherBlockChaining.implEncrypt":
		return (*Generator).encryptChained
	case "CipherBlockChaining.implDecrypt":
		return (*Generator).decryptChained
	case "ChaCha20Cipher.implChaCha20Block":
		return (*Generator).chacha
	case "GHASH.processBlocks":
		return (*Generator).ghash
	}
	return nil
}

// Peer returns the name of the bootstrap class that [Generator.Generate] needs for a method, if any.
func Peer(method *methodarea.Method) string {
	switch method.Class().Name() {
	case cipherPackage + "CounterMode", cipherPackage + "CipherBlockChaining":
		return cipherPackage + "AESCrypt"
	}
	return ""
}

// fieldOf returns the address of a field that a class declares or inherits.
func (g *Generator) fieldOf(object asm.Reg, class *methodarea.Class, name string) asm.Mem {
	field := class.FieldNamed(name)
	if field == nil {
		return g.fieldOf(object, class.Super(), name)
	}
	return g.Field(object, int32(field.Offset))
}

// own returns the address of a field of the receiver.
func (g *Generator) own(name string) asm.Mem { return g.fieldOf(g.p[0], g.method.Class(), name) }

// ownElements points dst at the elements of an array in a field of the receiver.
func (g *Generator) ownElements(dst asm.Reg, name string) {
	g.Load(asm.W32, dst, g.own(name))
	g.loadElements(dst, dst)
}

// schedule is AESCrypt's round keys, as bytes, copied so that the last is just below the
// stack pointer. The register has minus their size.
type schedule struct {
	size    asm.Reg
	inverse bool
}

// scheduleRoom is the size of the longest schedule. Below it is room for counter blocks.
const scheduleRoom = 15 * blockSize

// loadSchedule destroys the scratch registers. For decryption the library keeps the last key first.
func (g *Generator) loadSchedule(size, cipher asm.Reg, class *methodarea.Class, inverse bool) schedule {
	keys, index, key := g.result, g.scratch, g.v[0]
	g.Load(asm.W32, keys, g.fieldOf(cipher, class, "K"))
	g.declineNull(keys)
	g.Move(asm.W32, size, g.length(keys))
	g.Binary(asm.Mul, asm.W64, size, size, asm.Imm(-4))
	g.loadElements(keys, keys)
	copyKey := func(to, from asm.Mem) {
		g.Load(asm.W128, key, from)
		g.VectorUnary(asm.ByteSwap, asm.I32, asm.W128, key, key)
		g.Store(asm.W128, to, asm.R(key))
	}
	g.Move(asm.W64, index, asm.R(size))
	to := asm.Indexed(g.Regs.SP, index, 1, 0)
	if inverse {
		copyKey(asm.At(g.Regs.SP, -blockSize), asm.At(keys, 0))
		g.add(index, blockSize)
		to = to.Plus(-blockSize)
	}
	g.Binary(asm.Sub, asm.W64, keys, keys, asm.R(size))
	again := g.here()
	copyKey(to, asm.Indexed(keys, index, 1, 0))
	g.BinaryFlags(asm.Add, asm.W64, index, index, asm.Imm(blockSize))
	g.JumpIf(asm.NotZero, again)
	return schedule{size, inverse}
}

// crypt runs the cipher on blocks. It destroys Scratch.
func (g *Generator) crypt(s schedule, blocks ...asm.Reg) {
	index, key := g.scratch, g.spare()
	g.Load(asm.W128, key, asm.Indexed(g.Regs.SP, s.size, 1, 0))
	for _, block := range blocks {
		g.xor(block, asm.R(key))
	}
	g.Binary(asm.Add, asm.W64, index, s.size, asm.Imm(2*blockSize))
	again := g.here()
	g.Load(asm.W128, key, asm.Indexed(g.Regs.SP, index, 1, -blockSize))
	for _, block := range blocks {
		g.AESRound(s.inverse, false, block, block, asm.R(key))
	}
	g.BinaryFlags(asm.Add, asm.W64, index, index, asm.Imm(blockSize))
	g.JumpIf(asm.NotZero, again)
	for _, block := range blocks {
		g.AESRound(s.inverse, true, block, block, asm.M(asm.At(g.Regs.SP, -blockSize)))
	}
}

func (g *Generator) xor(dst asm.Reg, with asm.Operand) {
	g.Vector(asm.Xor, asm.I64, asm.W128, dst, dst, with)
}

func (g *Generator) cryptBlock(inverse bool) {
	in, out, block := g.p[1], g.p[3], g.v[0]
	g.Const(g.t[0], blockSize)
	g.checkRange(in, g.p[2], g.t[0], 0)
	g.checkRange(out, g.p[4], g.t[0], 0)
	keys := g.loadSchedule(g.t[0], g.p[0], g.method.Class(), inverse)
	g.pointAt(in, g.p[2], asm.W8)
	g.pointAt(out, g.p[4], asm.W8)
	g.Load(asm.W128, block, asm.At(in, 0))
	g.crypt(keys, block)
	g.Store(asm.W128, asm.At(out, 0), asm.R(block))
	g.Return()
}

// stream is the state of a mode's method, whose parameters are the receiver, the input, its
// offset, a length, the output and its offset. The length is the result.
type stream struct {
	schedule
	in, out, left asm.Reg
}

// openStream declines unless the mode's cipher is AES. It leaves the first temp to the schedule.
func (g *Generator) openStream(inverse bool) stream {
	in, length, out, cipher := g.p[1], g.p[3], g.p[4], g.t[1]
	g.checkRange(in, g.p[2], length, 0)
	g.checkRange(out, g.p[5], length, 0)
	g.Load(asm.W32, cipher, g.own("embeddedCipher"))
	g.LoadClass(g.result, cipher)
	g.Branch(asm.NotEqual, asm.W32, asm.R(g.result), asm.Imm(int32(g.peer.Self)), g.decline())
	keys := g.loadSchedule(g.t[0], cipher, g.peer, inverse)
	g.pointAt(in, g.p[2], asm.W8)
	g.pointAt(out, g.p[5], asm.W8)
	g.Move(asm.W32, g.p[2], asm.R(length))
	return stream{keys, in, out, g.p[2]}
}

func (g *Generator) advance(s stream, bytes int32) {
	g.add(s.in, bytes)
	g.add(s.out, bytes)
	g.add(s.left, -bytes)
}

// eachBatch runs body, for as long as that many blocks are left, with a register for each.
func (g *Generator) eachBatch(s stream, count int32, body func(blocks []asm.Reg)) {
	again, done := g.here(), g.NewLabel()
	g.compare(s.left, asm.Below, asm.Imm(count*blockSize), done)
	body(g.v[:count])
	g.advance(s, count*blockSize)
	g.Jump(again)
	g.Bind(done)
}

func blockAt(start asm.Reg, number int) asm.Mem { return asm.At(start, int32(number)*blockSize) }

func (g *Generator) storeBlocks(s stream, blocks []asm.Reg) {
	for i, block := range blocks {
		g.Store(asm.W128, blockAt(s.out, i), asm.R(block))
	}
}

func (g *Generator) encryptChained() {
	s, chain, block := g.openStream(false), g.t[1], g.v[0]
	g.ownElements(chain, "r")
	g.Load(asm.W128, block, blockAt(chain, 0))
	g.eachBatch(s, 1, func(blocks []asm.Reg) {
		g.xor(block, asm.M(blockAt(s.in, 0)))
		g.crypt(s.schedule, block)
		g.storeBlocks(s, blocks)
	})
	g.Store(asm.W128, blockAt(chain, 0), asm.R(block))
	g.returnInt(asm.R(g.p[3]))
}

func (g *Generator) decryptChained() {
	s, chain, previous := g.openStream(true), g.t[1], g.v[inFlight]
	g.ownElements(chain, "r")
	g.Load(asm.W128, previous, blockAt(chain, 0))
	for _, count := range [...]int32{inFlight, 1} {
		g.eachBatch(s, count, func(blocks []asm.Reg) {
			for i, block := range blocks {
				g.Load(asm.W128, block, blockAt(s.in, i))
			}
			g.crypt(s.schedule, blocks...)
			for i, block := range blocks {
				g.xor(block, asm.R(previous))
				g.Load(asm.W128, previous, blockAt(s.in, i))
			}
			g.storeBlocks(s, blocks)
		})
	}
	g.Store(asm.W128, blockAt(chain, 0), asm.R(previous))
	g.returnInt(asm.R(g.p[3]))
}

// counterMode first uses up what is left of the last key block, and leaves the rest of a new one.
func (g *Generator) counterMode() {
	s, high, low, used, keyBlock := g.openStream(false), g.t[1], g.t[2], g.t[3], g.p[5]
	halves := [...]asm.Reg{high, low}
	storeCounter := func(at asm.Mem) {
		for i, half := range halves {
			g.Unary(asm.ByteSwap, asm.W64, g.scratch, half)
			g.Store(asm.W64, at.Plus(8*int32(i)), asm.R(g.scratch))
		}
	}
	nextKeyBlocks := func(blocks []asm.Reg) {
		place := func(i int) asm.Mem { return blockAt(g.Regs.SP, i-inFlight).Plus(-scheduleRoom) }
		for i := range blocks {
			storeCounter(place(i))
			g.BinaryFlags(asm.Add, asm.W64, low, low, asm.Imm(1))
			g.BinaryFlags(asm.AddCarry, asm.W64, high, high, asm.Imm(0))
		}
		for i, block := range blocks {
			g.Load(asm.W128, block, place(i))
		}
		g.crypt(s.schedule, blocks...)
	}
	g.ownElements(g.result, "counter")
	for i, half := range halves {
		g.Load(asm.W64, half, asm.At(g.result, 8*int32(i)))
		g.Unary(asm.ByteSwap, asm.W64, half, half)
	}
	g.ownElements(keyBlock, "encryptedCounter")
	g.Load(asm.W32, used, g.own("used"))

	blocks, done := g.NewLabel(), g.NewLabel()
	bytes := g.here()
	g.BranchIfZero(s.left, done)
	g.compare(used, asm.AboveEqual, asm.Imm(blockSize), blocks)
	g.Load(asm.W8, g.result, asm.At(s.in, 0))
	g.Load(asm.W8, g.scratch, element(keyBlock, used, asm.W8))
	g.Binary(asm.Xor, asm.W32, g.result, g.result, asm.R(g.scratch))
	g.Store(asm.W8, asm.At(s.out, 0), asm.R(g.result))
	g.add(used, 1)
	g.advance(s, 1)
	g.Jump(bytes)

	g.Bind(blocks)
	for _, count := range [...]int32{inFlight, 1} {
		g.eachBatch(s, count, func(blocks []asm.Reg) {
			nextKeyBlocks(blocks)
			for i, block := range blocks {
				g.xor(block, asm.M(blockAt(s.in, i)))
			}
			g.storeBlocks(s, blocks)
		})
	}
	g.BranchIfZero(s.left, done)
	nextKeyBlocks(g.v[:1])
	g.Store(asm.W128, blockAt(keyBlock, 0), asm.R(g.v[0]))
	g.Const(used, 0)
	g.Jump(bytes)

	g.Bind(done)
	g.Store(asm.W32, g.own("used"), asm.R(used))
	g.Load(asm.W32, g.result, g.own("counter"))
	storeCounter(g.Field(g.result, abi.ArrayData))
	g.returnInt(asm.R(g.p[3]))
}
