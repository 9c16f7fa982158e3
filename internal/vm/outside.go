package vm

import "github.com/cortadovm/cortado/internal/host"

// InSystem is [Thread.Blocking] for system calls. They count as the thread's processor time,
// apart from the waits that are reported to [Thread.Idler].
func (t *Thread) InSystem(calls func()) {
	t.leave()
	calls()
	t.enter()
}

// Idler returns what takes note of the thread's waits within [Thread.InSystem].
func (t *Thread) Idler() host.Idler { return (*idler)(t) }

type idler Thread

func (i *idler) BeginIdle() { (*Thread)(i).beginIdle() }
func (i *idler) EndIdle()   { (*Thread)(i).endIdle() }
