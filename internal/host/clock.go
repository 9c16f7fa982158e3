package host

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/region"
)

// ClockFunction returns the address of the clock_gettime that the kernel maps into every process
// (vdso(7)), or zero if it maps none.
func ClockFunction() uintptr {
	const atSysinfoEhdr = 33
	const mostBytes = 1 << 20 // only what the headers name is read
	vector, _ := unix.Auxv()
	at := slices.IndexFunc(vector, func(entry [2]uintptr) bool { return entry[0] == atSysinfoEhdr })
	if at < 0 || vector[at][1] == 0 {
		return 0
	}
	start := vector[at][1]
	image, err := elf.NewFile(bytes.NewReader(region.AbsoluteSlice[byte](start, mostBytes)))
	if err != nil {
		return 0
	}
	symbols, _ := image.DynamicSymbols()
	for _, symbol := range symbols {
		for _, segment := range image.Progs {
			if segment.Type == elf.PT_LOAD && strings.HasSuffix(symbol.Name, "_clock_gettime") {
				return start + uintptr(symbol.Value-segment.Vaddr+segment.Off)
			}
		}
	}
	return 0
}
