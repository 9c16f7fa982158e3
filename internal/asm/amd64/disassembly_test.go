package amd64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm"
)

// Package asm tests what the operations compute. These tests check how they are encoded.

func decode(t *testing.T, code []byte) (all []x86asm.Inst) {
	t.Helper()
	for len(code) > 0 {
		inst, err := x86asm.Decode(code, 64)
		if err != nil || inst.Op == 0 {
			t.Fatalf("% x does not decode: %v", code, err)
		}
		all, code = append(all, inst), code[inst.Len:]
	}
	return all
}

func assemble(level Level, body func(a *Assembler)) []byte {
	a := New(level)
	body(a)
	a.Finish()
	return a.Link(abi.CodeStart)
}

func TestEveryAddress(t *testing.T) {
	var addresses []asm.Mem
	for base := range asm.Reg(16) {
		for _, disp := range []int32{0, 1, -128, 127, 128, -129, 1 << 30} {
			addresses = append(addresses, asm.At(base, disp))
			for index := range asm.Reg(16) {
				if index != RSP {
					scale := uint8(1) << ((base + index) % 4)
					addresses = append(addresses, asm.Indexed(base, index, scale, disp), asm.Indexed(asm.NoReg, index, scale, disp))
				}
			}
		}
	}
	for i, m := range addresses {
		dst := asm.Reg(i % 16)
		inst := decode(t, assemble(V1, func(a *Assembler) { a.Load(asm.W64, dst, m) }))[0]
		got := inst.Args[1].(x86asm.Mem)
		got.Disp = int64(int32(got.Disp))
		want := x86asm.Mem{Scale: got.Scale, Disp: int64(m.Disp)}
		if m.Base != asm.NoReg {
			want.Base = x86asm.RAX + x86asm.Reg(m.Base)
		}
		if m.Scale != 0 {
			want.Index, want.Scale = x86asm.RAX+x86asm.Reg(m.Index), m.Scale
		}
		if inst.Op != x86asm.MOV || inst.Args[0] != x86asm.RAX+x86asm.Reg(dst) || got != want {
			t.Fatalf("load of %+v into register %d is %v", m, dst, inst)
		}
	}
}

func TestInstructions(t *testing.T) {
	const x0, x1, x9 = asm.FirstVector, asm.FirstVector + 1, asm.FirstVector + 9
	slot := asm.At(RSP, 8)
	for _, test := range []struct {
		level Level
		body  func(a *Assembler)
		want  string
	}{
		{V1, func(a *Assembler) { a.Store(asm.W8, asm.At(RAX, 0), asm.R(RSI)) }, "mov byte ptr [rax], sil"},
		{V1, func(a *Assembler) { a.Store(asm.W16, slot, asm.Imm(5)) }, "mov word ptr [rsp+0x8], 0x5"},
		{V1, func(a *Assembler) { a.Const(R9, 0) }, "xor r9d, r9d"},
		{V1, func(a *Assembler) { a.Const(R9, 1<<40) }, "mov r9, 0x10000000000"},
		{V1, func(a *Assembler) { a.Binary(asm.Add, asm.W32, RAX, RBX, asm.R(R12)) }, "lea eax, ptr [rbx+r12]"},
		{V1, func(a *Assembler) { a.Binary(asm.Shl, asm.W64, RAX, RAX, asm.R(RCX)) }, "shl rax, cl"},
		{V1, func(a *Assembler) { a.BinaryFlags(asm.AddCarry, asm.W64, R8, R8, asm.Imm(0)) }, "adc r8, 0x0"},
		{V1, func(a *Assembler) { a.MultiplyWide(RBX, asm.M(slot)) }, "mov rax, rbx; mul qword ptr [rsp+0x8]"},
		{V1, func(a *Assembler) { a.Increment(slot) }, "inc dword ptr [rsp+0x8]"},
		{V1, func(a *Assembler) { a.Compare(asm.W32, asm.R(RDI), asm.Imm(0)) }, "test edi, edi"},
		{V1, func(a *Assembler) { a.CompareAndSwap(asm.W64, slot, R10) }, "lock cmpxchg qword ptr [rsp+0x8], r10"},
		{V1, func(a *Assembler) { a.FetchAdd(asm.W32, slot, RDX) }, "lock xadd dword ptr [rsp+0x8], edx"},
		{V1, func(a *Assembler) { a.Fence(asm.Acquire); a.Fence(asm.Full) }, "lock add dword ptr [rsp-0x40], 0x0"},
		{V1, func(a *Assembler) { a.Push(asm.R(R12)); a.Pop(asm.M(slot)) }, "push r12; pop qword ptr [rsp+0x8]"},
		{V1, func(a *Assembler) { a.SpinHint(); a.Trap() }, "pause; ud2"},
		{V1, func(a *Assembler) { a.CallIndirect(asm.M(slot)); a.JumpIndirect(asm.R(R11)) }, "call qword ptr [rsp+0x8]; jmp r11"},
		{V1, func(a *Assembler) { a.CallOffset(abi.CodeStart + 0x105) }, "call .+0x100"},
		{V1, func(a *Assembler) { a.Float(asm.Sub, asm.W64, x0, x1, asm.R(x9)) }, "movaps xmm0, xmm1; subsd xmm0, xmm9"},
		{V1, func(a *Assembler) { a.EndVectors(); a.Return() }, "ret"},
		{V3, func(a *Assembler) { a.Float(asm.Sub, asm.W64, x0, x1, asm.R(x9)) }, "vsubsd xmm0, xmm1, xmm9"},
		{V3, func(a *Assembler) { a.Vector(asm.Mul, asm.I32, asm.W256, x9, x1, asm.R(x0)) }, "vpmulld ymm9, ymm1, ymm0"},
		{V3, func(a *Assembler) { a.EndVectors() }, "vzeroupper"},
	} {
		var lines []string
		for _, inst := range decode(t, assemble(test.level, test.body)) {
			lines = append(lines, x86asm.IntelSyntax(inst, 0, nil))
		}
		if got := strings.Join(lines, "; "); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestPaddingDoesNothing(t *testing.T) {
	for used := range 32 {
		code := assemble(V1, func(a *Assembler) {
			for range used {
				a.Return()
			}
			a.Align(32)
		})
		for _, inst := range decode(t, code[used:]) {
			if inst.Op != x86asm.NOP || len(code) != 32 {
				t.Fatalf("padding after %d bytes is % x", used, code[used:])
			}
		}
	}
}

func TestMisusedLabelsPanic(t *testing.T) {
	for want, body := range map[string]func(a *Assembler){
		"not bound":   func(a *Assembler) { a.Jump(a.NewLabel()) },
		"bound again": func(a *Assembler) { label := a.NewLabel(); a.Bind(label); a.Bind(label) },
		"bytes away": func(a *Assembler) {
			label := a.NewNearLabel()
			a.Jump(label)
			a.Align(256)
			a.Bind(label)
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want a panic with %q", got, want)
				}
			}()
			assemble(V1, body)
		}()
	}
}
