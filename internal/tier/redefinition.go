package tier

import (
	"github.com/cortadovm/cortado/internal/compiler/facts"
)

// AllowRedefinition makes code record the methods that it is made of, and invalidates all that has
// not. The world is stopped, and the caller must sweep before it starts again.
func (m *Manager) AllowRedefinition() {
	if !m.config.World.Redefinable.Swap(true) {
		m.Unloading(func(*facts.Class) bool { return true })
	}
}

// Redefined invalidates the code that is made of a method that is no longer current. The world is
// stopped, and the caller must sweep before it starts again.
func (m *Manager) Redefined() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for blob, c := range m.compiled {
		all := FactsOf(blob)
		for i := 0; i < len(all) && !c.invalid; i++ {
			if all[i].Kind == facts.Current && m.config.World.Check(all, i) != facts.Holds {
				m.log("%s is redefined", m.config.World.Area.Method(all[i].Subject))
				m.invalidate(c)
			}
		}
	}
}
