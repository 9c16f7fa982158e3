package host

import (
	"bytes"
	"io"
	"os"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func newHost(t testing.TB, config Config) *Host {
	h := New(config)
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	return h
}

func acquire(t testing.TB, h *Host, number int32) *Descriptor {
	d, err := h.Acquire(number)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Release)
	return d
}

func socketPair(t testing.TB, h *Host) (a, b *Descriptor) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	return acquire(t, h, h.Adopt(fds[0], Blocking)), acquire(t, h, h.Adopt(fds[1], Blocking))
}

func awaitWaiters(h *Host, n int) {
	for waiting := 0; waiting < n; time.Sleep(time.Millisecond) {
		h.poller.mu.Lock()
		waiting = len(h.poller.all)
		h.poller.mu.Unlock()
	}
}

type descriptorReader struct{ *Descriptor }

func (r descriptorReader) Read(buffer []byte) (int, error) {
	n, err := r.Descriptor.Read(Caller{}, buffer)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

func TestEnvironment(t *testing.T) {
	h := newHost(t, Config{Env: []string{"A=1", "AB=2", "A=3=4", "EMPTY="}})
	if got := h.Getenv("A"); got != "3=4" {
		t.Errorf("A is %q", got)
	}
	if _, found := h.LookupEnv("EMPTY"); !found {
		t.Error("EMPTY is not set")
	}
	if _, found := h.LookupEnv("EMPT"); found {
		t.Error("EMPT is set")
	}
}

func TestEmbeddedStreams(t *testing.T) {
	var out bytes.Buffer
	h := newHost(t, Config{Stdin: strings.NewReader("input"), Stdout: &out})
	if got, err := io.ReadAll(descriptorReader{acquire(t, h, 0)}); string(got) != "input" || err != nil {
		t.Errorf("read %q, %v", got, err)
	}
	if n, err := acquire(t, h, 1).WriteVector(Caller{}, [][]byte{[]byte("one "), []byte("two")}); n != 7 || err != nil {
		t.Errorf("wrote %d, %v", n, err)
	}
	if err := h.CloseDescriptor(1); err != nil {
		t.Fatal(err)
	}
	if _, err := acquire(t, h, 1).Write(Caller{}, []byte("dropped")); err != nil || out.String() != "one two" {
		t.Errorf("output is %q, %v", &out, err)
	}
}

func TestDescriptorsBelongToOneHost(t *testing.T) {
	owner, other := New(Config{}), newHost(t, Config{})
	number, _, err := owner.Open(unix.AT_FDCWD, os.DevNull, unix.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := other.Acquire(number); err != unix.EBADF {
		t.Errorf("another host acquires it: %v", err)
	}
	if err := other.CloseDescriptor(number); err != unix.EBADF {
		t.Errorf("another host closes it: %v", err)
	}
	if err := owner.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0); err != unix.EBADF {
		t.Errorf("it outlives its host: %v", err)
	}
}

func TestBlockingWriteIsWhole(t *testing.T) {
	a, b := socketPair(t, newHost(t, Config{}))
	want := bytes.Repeat([]byte("0123456789abcde"), 200_000)
	got := make([]byte, len(want))
	var reader sync.WaitGroup
	reader.Go(func() { _, _ = io.ReadFull(descriptorReader{b}, got) })
	if n, err := a.WriteVector(Caller{}, [][]byte{want[:7], want[7:1_000_000], want[1_000_000:]}); n != len(want) {
		t.Fatalf("wrote %d, %v", n, err)
	}
	if reader.Wait(); !bytes.Equal(got, want) {
		t.Error("the bytes differ")
	}
}

func TestWaitsEnd(t *testing.T) {
	done := make(chan struct{})
	for name, c := range map[string]struct {
		caller Caller
		end    func(*Host)
		want   error
	}{
		"signal": {Caller{ID: 7}, func(h *Host) { h.Signal(7) }, unix.EINTR},
		"done":   {Caller{Done: done}, func(*Host) { close(done) }, unix.ECANCELED},
		"close":  {Caller{}, func(h *Host) { _ = h.Close() }, unix.ECANCELED},
	} {
		h := newHost(t, Config{})
		a, _ := socketPair(t, h)
		go func() {
			awaitWaiters(h, 1)
			c.end(h)
		}()
		if _, err := a.Read(c.caller, make([]byte, 1)); err != c.want {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestWriteToFullOutputEnds(t *testing.T) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		t.Fatal(err)
	}
	h := newHost(t, Config{Stdout: os.NewFile(uintptr(ends[1]), "pipe")})
	h.Adopt(ends[0], Shared)
	done := make(chan struct{})
	go func() {
		awaitWaiters(h, 1)
		close(done)
	}()
	if n, _ := acquire(t, h, 1).Write(Caller{Done: done}, make([]byte, 4<<20)); n == 0 || n == 4<<20 {
		t.Errorf("wrote %d bytes", n)
	}
}

func TestPollTimesOut(t *testing.T) {
	a, _ := socketPair(t, newHost(t, Config{}))
	if events, err := a.Poll(Caller{}, unix.POLLIN, time.Millisecond); events != 0 || err != nil {
		t.Errorf("got %#x, %v", events, err)
	}
}

func TestWaitersTakeNoThreads(t *testing.T) {
	const readers = 2000
	h := newHost(t, Config{})
	a, b := socketPair(t, h)
	var group sync.WaitGroup
	for range readers {
		group.Go(func() {
			if n, err := a.Read(Caller{}, make([]byte, 1)); n != 1 {
				t.Errorf("read %d, %v", n, err)
			}
		})
	}
	awaitWaiters(h, readers)
	if threads := pprof.Lookup("threadcreate").Count(); threads > readers/4 {
		t.Errorf("%d readers take %d threads", readers, threads)
	}
	if _, err := b.Write(Caller{}, make([]byte, readers)); err != nil {
		t.Fatal(err)
	}
	group.Wait()
}

func TestObjects(t *testing.T) {
	h := newHost(t, Config{})
	object := new(int)
	id := h.AddObject(object)
	if Object[int](h, id) != object || Object[string](h, id) != nil || Object[int](h, 0) != nil {
		t.Error("an id finds the wrong object")
	}
	if RemoveObject[int](h, id) != object || Object[int](h, id) != nil {
		t.Error("the object is not removed")
	}
}

func BenchmarkNewAndClose(b *testing.B) {
	for b.Loop() {
		_ = New(Config{}).Close()
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	near, far := socketPair(b, newHost(b, Config{}))
	go func() {
		for buffer := make([]byte, 1); ; _, _ = far.Write(Caller{ID: 1}, buffer) {
			if _, err := far.Read(Caller{ID: 1}, buffer); err != nil {
				return
			}
		}
	}()
	for buffer := make([]byte, 1); b.Loop(); {
		_, _ = near.Write(Caller{ID: 2}, buffer)
		_, _ = near.Read(Caller{ID: 2}, buffer)
	}
}
