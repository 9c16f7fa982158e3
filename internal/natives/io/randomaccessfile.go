package io

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/io/RandomAccessFile.open0(Ljava/lang/String;I)V
func openRandomAccess(t *vm.Thread, this, name heap.Ref, mode int32) error {
	const readWrite, syncAll, syncData = 2, 4, 8
	flags := unix.O_RDONLY
	if mode&readWrite != 0 {
		flags = unix.O_RDWR | unix.O_CREAT
	}
	if mode&syncAll != 0 {
		flags |= unix.O_SYNC
	}
	if mode&syncData != 0 {
		flags |= unix.O_DSYNC
	}
	return openStream(t, this, name, flags)
}

//java:native java/io/RandomAccessFile.seek0(J)V
func seekTo(t *vm.Thread, this heap.Ref, position int64) error {
	_, err := seek(t, this, position, unix.SEEK_SET)
	return err
}

//java:native java/io/RandomAccessFile.setLength0(J)V
func setLength(t *vm.Thread, this heap.Ref, length int64) error {
	_, err := query(t, this, func(fd int) (int64, error) {
		if err := unix.Ftruncate(fd, length); err != nil {
			return 0, err
		}
		position, err := unix.Seek(fd, 0, unix.SEEK_CUR)
		if err != nil || position <= length {
			return position, err
		}
		return unix.Seek(fd, length, unix.SEEK_SET)
	})
	return err
}
