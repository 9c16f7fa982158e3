package vm

import (
	"runtime"

	"github.com/cortadovm/cortado/internal/methodarea"
)

// AwaitScopedAccesses returns once every other thread has been seen outside the library's
// scoped memory accesses. An access that starts later finds its session closed.
func (t *Thread) AwaitScopedAccesses() error {
	var inside map[*Thread]bool
	for {
		t.StopTheWorld(func() {
			still := map[*Thread]bool{}
			for other := range t.vm.Threads {
				if other != t && (inside == nil || inside[other]) && other.isInScopedAccess() {
					still[other] = true
				}
			}
			inside = still
		})
		if len(inside) == 0 {
			return nil
		}
		t.Blocking(runtime.Gosched)
		if err := t.Poll(); err != nil {
			return err
		}
	}
}

func (t *Thread) isInScopedAccess() bool {
	const deepestAccess = 10
	return t.isWithin(deepestAccess, func(m *Method) bool { return m.Traits.Has(methodarea.Scoped) })
}
