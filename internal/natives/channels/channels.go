// Package channels has the natives of sun.nio.ch and jdk.net: file channels, mapped
// buffers, sockets and selectors.
package channels

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

//go:generate go run ../../native/gen

// initIDs has nothing to prepare: fields are found by name when they are used.
//
//java:static java/nio/MappedMemoryUtils.registerNatives()V
//java:static sun/nio/ch/FileDispatcherImpl.init0()V
//java:static sun/nio/ch/IOUtil.initIDs()V
//java:static sun/nio/ch/InheritedChannel.initIDs()V
//java:static sun/nio/ch/NativeThread.init()V
//java:static sun/nio/ch/Net.initIDs()V
//java:static sun/nio/ch/sctp/SctpChannelImpl.initIDs()V
//java:static sun/nio/ch/sctp/SctpNet.init()V
func initIDs() {}

// linuxDoes answers the library's questions about the platform to which Linux says yes.
//
//java:static sun/nio/ch/Net.isReusePortAvailable0()Z
//java:static sun/nio/ch/Net.shouldSetBothIPv4AndIPv6Options0()Z
//java:static sun/nio/ch/Net.canIPv6SocketJoinIPv4Group0()Z
//java:static sun/nio/ch/Net.canUseIPv6OptionsWithIPv4LocalAddress0()Z
//java:static sun/nio/ch/UnixDomainSockets.init()Z
//java:static jdk/net/LinuxSocketOptions.keepAliveOptionsSupported0()Z
//java:static jdk/net/LinuxSocketOptions.quickAckSupported0()Z
//java:static jdk/net/LinuxSocketOptions.incomingNapiIdSupported0()Z
func linuxDoes() bool { return true }

// linuxDoesNot answers the others.
//
//java:static sun/nio/ch/NativeThread.supportPendingSignals0()Z
//java:static sun/nio/ch/Net.shouldShutdownWriteBeforeClose0()Z
//java:static sun/nio/ch/Net.canJoin6WithIPv4Group0()Z
func linuxDoesNot() bool { return false }

// The library names these only on other systems, or not at all.
//
//java:unsupported sun/nio/ch/IOUtil.randomBytes([B)Z only Windows selectors use it
//java:unsupported sun/net/sdp/SdpSupport.create0()I Linux has no Sockets Direct Protocol
//java:unsupported sun/net/sdp/SdpSupport.convert0(I)V Linux has no Sockets Direct Protocol

// Opening an SCTP channel fails as the API specifies for a system without the protocol.
//
//java:unsupported sun/nio/ch/sctp/SctpNet.socket0(Z)I there are no SCTP channels

// use runs calls on the descriptor in a FileDescriptor, whose waits can be interrupted.
func use[T any](t *vm.Thread, descriptor heap.Ref, calls func(*host.Descriptor, host.Caller) (T, error)) (T, error) {
	caller := posix.Interruptible(t)
	return posix.Use(t, posix.Number(t, descriptor), func(d *host.Descriptor) (T, error) { return calls(d, caller) })
}

// status returns the result of a transfer as the library wants it: a count or an IOStatus.
func status[N int32 | int64](t *vm.Thread, n int, err error, throw func(*vm.Thread, error) error) (N, error) {
	switch err {
	case nil:
		return N(n), nil
	case unix.EAGAIN:
		return posix.Unavailable, nil
	case unix.EINTR:
		return posix.Interrupted, nil
	}
	return 0, throw(t, err)
}

// inputStatus is [status] for a read, where no bytes means the end of the input.
func inputStatus[N int32 | int64](t *vm.Thread, n int, err error, throw func(*vm.Thread, error) error) (N, error) {
	if n == 0 && err == nil {
		return posix.EOF, nil
	}
	return status[N](t, n, err, throw)
}

// millis converts a timeout, of which a negative one is none.
func millis[N int32 | int64](timeout N) time.Duration {
	if timeout < 0 {
		return host.Forever
	}
	return time.Duration(min(int64(timeout), math.MaxInt32)) * time.Millisecond
}
