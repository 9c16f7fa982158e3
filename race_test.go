//go:build race

package cortado_test

const (
	raceDetector = true
	vmsToMake    = 100
)
