//go:build !race

package cortado_test

const (
	raceDetector = false
	vmsToMake    = 2000
)
