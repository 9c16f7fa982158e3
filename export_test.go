package cortado

import (
	"sync/atomic"
	"time"
)

// CancelByCount times the steps of a cancellation by a clock that only reading it advances, so
// that how far Java code gets between them does not depend on the machine's load.
func (v *VM) CancelByCount(tick time.Duration) {
	var now atomic.Int64
	v.machine.SetCancelClock(func() time.Duration { return time.Duration(now.Add(int64(tick))) })
}
