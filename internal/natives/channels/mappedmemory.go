package channels

import (
	"slices"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:static sun/nio/ch/UnixFileDispatcherImpl.allocationGranularity0()J
func pageSize() int64 { return region.PageSize }

//java:static sun/nio/ch/UnixFileDispatcherImpl.map0(Ljava/io/FileDescriptor;IJJZ)J
func mapFile(t *vm.Thread, descriptor heap.Ref, mode int32, position, length int64, synchronous bool) (int64, error) {
	const readOnly, private = 0, 2
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch mode {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	address, err := posix.Query(t, posix.Number(t, descriptor), func(fd int) (uintptr, error) {
		return t.VM().Host().Memory().Map(fd, position, int(length), protection, flags)
	})
	switch {
	case err == unix.ENOMEM:
		return 0, t.Throw(vm.OutOfMemoryError, "Map failed") // the library collects garbage and tries again
	case err == unix.EOPNOTSUPP && synchronous:
		return 0, t.Throw(vm.UnsupportedOperationException, "map with mode MAP_SYNC unsupported")
	}
	return int64(address), posix.ThrowIO(t, err)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.unmap0(JJ)I
func unmapFile(t *vm.Thread, address, _ int64) (int32, error) {
	return 0, posix.ThrowIO(t, posix.Do(t, func() error { return t.VM().Host().Memory().Unmap(uintptr(address)) }))
}

//java:static java/nio/MappedMemoryUtils.isLoaded0(JJJ)Z
func isLoaded(t *vm.Thread, address, length, pages int64) (bool, error) {
	loaded := false
	err := posix.WithScratch(t, int(pages), func(vector uintptr, states []byte) unix.Errno {
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(address), uintptr(length), vector)
		loaded = !slices.ContainsFunc(states, func(state byte) bool { return state&1 == 0 })
		return errno
	})
	return loaded, posix.ThrowIO(t, err)
}

//java:static java/nio/MappedMemoryUtils.load0(JJ)V
func load(t *vm.Thread, address, length int64) error {
	err := posix.Do(t, func() error { return unix.Madvise(posix.Bytes(address, length), unix.MADV_WILLNEED) })
	return posix.ThrowWithDetail(t, vm.IOException, err, "madvise with advise MADV_WILLNEED failed")
}

//java:static java/nio/MappedMemoryUtils.unload0(JJ)V
func unload(t *vm.Thread, address, length int64) error {
	err := posix.Do(t, func() error { return unix.Madvise(posix.Bytes(address, length), unix.MADV_DONTNEED) })
	return posix.ThrowWithDetail(t, vm.IOException, err, "madvise with advise MADV_DONTNEED failed")
}

//java:static java/nio/MappedMemoryUtils.force0(Ljava/io/FileDescriptor;JJ)V
func forceMapping(t *vm.Thread, _ heap.Ref, address, length int64) error {
	err := posix.Do(t, func() error { return unix.Msync(posix.Bytes(address, length), unix.MS_SYNC) })
	return posix.ThrowWithDetail(t, vm.IOException, err, "msync with parameter MS_SYNC failed")
}
