//go:build !race

package vm

// raceOrder does nothing without the race detector.
type raceOrder struct{}

func (*raceOrder) pass() {}
