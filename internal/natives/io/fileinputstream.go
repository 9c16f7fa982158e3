package io

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/io/FileInputStream.open0(Ljava/lang/String;)V
func openInput(t *vm.Thread, this, name heap.Ref) error {
	return openStream(t, this, name, unix.O_RDONLY)
}

//java:native java/io/FileInputStream.skip0(J)J
func skip(t *vm.Thread, this heap.Ref, n int64) (int64, error) {
	_, err := seek(t, this, n, unix.SEEK_CUR)
	return n, err
}

//java:native java/io/FileInputStream.available0()I
func available(t *vm.Thread, this heap.Ref) (int32, error) { return query(t, this, posix.Available) }

//java:native java/io/FileInputStream.isRegularFile0(Ljava/io/FileDescriptor;)Z
func isRegularFile(t *vm.Thread, this, _ heap.Ref) (bool, error) {
	status, err := query(t, this, posix.Fstat)
	return status.Mode&unix.S_IFMT == unix.S_IFREG, err
}
