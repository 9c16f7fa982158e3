package io

import (
	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/vm"
)

//java:native java/io/FileOutputStream.open0(Ljava/lang/String;Z)V
func openOutput(t *vm.Thread, this, name heap.Ref, appending bool) error {
	if appending {
		return openStream(t, this, name, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
	}
	return openStream(t, this, name, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
}

// The kernel already knows whether a descriptor appends, so the writes ignore that argument.

//java:native java/io/FileOutputStream.write(IZ)V
func outputByte(t *vm.Thread, this heap.Ref, b int32, _ bool) error { return writeByte(t, this, b) }

//java:native java/io/FileOutputStream.writeBytes([BIIZ)V
func outputBytes(t *vm.Thread, this, b heap.Ref, offset, length int32, _ bool) error {
	return writeBytes(t, this, b, offset, length)
}
