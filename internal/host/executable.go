package host

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/region"
)

// Executable returns a path by which to open the running program, also where there is no /proc.
func Executable() string {
	const usual = "/proc/self/exe"
	if unix.Access(usual, unix.F_OK) == nil {
		return usual
	}
	const atPHDR, atExecFn = 3, 31 // getauxval(3)
	vector, _ := unix.Auxv()       // without it there is no other path
	var path, mapped []byte
	for _, entry := range vector {
		switch entry[0] {
		case atPHDR:
			mapped = region.AbsoluteSlice[byte](entry[1]&^(region.PageSize-1), region.PageSize)
		case atExecFn:
			for at := entry[1]; *region.Absolute[byte](at) != 0; at++ {
				path = append(path, *region.Absolute[byte](at))
			}
		}
	}
	file, err := os.Open(string(path))
	if err != nil {
		return usual
	}
	defer file.Close() //nolint:errcheck // it was only read
	// The name may lead elsewhere by now. The first page has the build ID.
	first := make([]byte, region.PageSize)
	if _, err := io.ReadFull(file, first); err != nil || !bytes.Equal(first, mapped) {
		return usual
	}
	return string(path)
}
