package host

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/cortadovm/cortado/internal/region"
)

func TestSizeClasses(t *testing.T) {
	lastIndex, lastCapacity := 0, uintptr(16)
	for size := uintptr(0); size <= largestClass; size += 1 + size/512 {
		index, capacity := classOf(size)
		if capacity < size || capacity%16 != 0 || capacity > size+size/4+16 {
			t.Fatalf("size %d gets %d bytes", size, capacity)
		}
		if (index == lastIndex) != (capacity == lastCapacity) {
			t.Fatalf("class %d has %d bytes, and class %d has %d", lastIndex, lastCapacity, index, capacity)
		}
		lastIndex, lastCapacity = index, capacity
	}
	if index, _ := classOf(largestClass); index != classCount-1 {
		t.Errorf("the last class is %d of %d", index, classCount)
	}
}

func TestBlocksKeepTheirContent(t *testing.T) {
	memory := newHost(t, Config{}).Memory()
	random := rand.New(rand.NewPCG(1, 2))
	var blocks [64]struct {
		address uintptr
		size    int
	}
	for range 2000 {
		i := random.IntN(len(blocks))
		b := &blocks[i]
		size := 1 + random.IntN(1<<random.IntN(24))
		if random.IntN(3) == 0 {
			memory.Free(b.address)
			b.address, b.size = 0, 0
		}
		if b.address = memory.Reallocate(b.address, uintptr(size)); b.address == 0 || b.address%16 != 0 {
			t.Fatalf("%d bytes are at %#x", size, b.address)
		}
		content, kept := region.AbsoluteSlice[byte](b.address, size), min(size, b.size)
		if bytes.Count(content[:kept], []byte{byte(i + 1)}) != kept {
			t.Fatalf("block %d changed on the way from %d to %d bytes", i, b.size, size)
		}
		copy(content, bytes.Repeat([]byte{byte(i + 1)}, size))
		b.size = size
	}
}

func TestImpossibleSizes(t *testing.T) {
	memory := newHost(t, Config{}).Memory()
	for _, size := range []uintptr{1 << 47, 1<<63 - 1, 1<<64 - 1} {
		if address := memory.Allocate(size); address != 0 {
			t.Errorf("%d bytes are at %#x", size, address)
		}
	}
}

func BenchmarkAllocate(b *testing.B) {
	memory := newHost(b, Config{}).Memory()
	for b.Loop() {
		memory.Free(memory.Allocate(200))
	}
}
