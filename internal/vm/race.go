//go:build race

package vm

import "sync/atomic"

// raceOrder shows Go's race detector the order that safepoints and Java's own synchronisation
// give: it sees neither generated code nor the memory that those use. Each passage between Go
// and Java, or between running and stopped, is taken to follow all earlier ones.
type raceOrder struct{ passages atomic.Uint32 }

func (o *raceOrder) pass() { o.passages.Add(1) }
