package vm

import "github.com/cortadovm/cortado/internal/host"

// BeginSystem and [Thread.EndSystem] are [Thread.Blocking] for system calls. The time between them
// counts as the thread's processor time, apart from the waits that are reported to [Thread.Idler].
func (t *Thread) BeginSystem() { t.leave() }

// EndSystem makes the thread running again. Objects may have moved.
func (t *Thread) EndSystem() { t.enter() }

// Idler returns what takes note of the thread's waits after [Thread.BeginSystem].
func (t *Thread) Idler() host.Idler { return (*idler)(t) }

type idler Thread

func (i *idler) BeginIdle() { (*Thread)(i).beginIdle() }
func (i *idler) EndIdle()   { (*Thread)(i).endIdle() }
