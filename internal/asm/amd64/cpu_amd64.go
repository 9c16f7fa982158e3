package amd64

func cpuid(leaf uint32) (ebx, ecx uint32)

// enabledState returns XCR0: the register state that the kernel saves.
func enabledState() uint32

// Detect returns the level of this processor. It asks just two questions, since each
// traps to the hypervisor: XSAVE implies that leaf 7 exists, and every processor with
// AVX2 and BMI2 has LZCNT.
func Detect() Level {
	const (
		fma, sse41, popcnt, osxsave, avx = 1 << 12, 1 << 19, 1 << 23, 1 << 27, 1 << 28
		f16c                             = 1 << 29
		pclmul, aes                      = 1 << 1, 1 << 25
		bmi1, avx2, bmi2                 = 1 << 3, 1 << 5, 1 << 8

		basic    = fma | sse41 | popcnt | osxsave | avx | f16c
		extended = bmi1 | avx2 | bmi2
		ciphers  = pclmul | aes
		ymmState = 6
	)
	_, ecx := cpuid(1)
	if ecx&basic != basic || enabledState()&ymmState != ymmState {
		return V1
	}
	if ebx, _ := cpuid(7); ebx&extended != extended {
		return V1
	}
	if ecx&ciphers != ciphers {
		return V3
	}
	return V3AES
}
