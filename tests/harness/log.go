package harness

import "strings"

// LogOptimiser is the option with which Cortado says on standard error what it compiles and adopts.
const LogOptimiser = "-Xcortado:log-optimiser"

// SplitOptimiserLog parts a run's standard error into the program's and the optimiser's. A line
// of the log may come in the middle of one of the program's.
func SplitOptimiserLog(stderr string) (program, log string) {
	parts := strings.Split(stderr, "[optimiser] ")
	var own, logged strings.Builder
	own.WriteString(parts[0])
	for _, part := range parts[1:] {
		line, rest, _ := strings.Cut(part, "\n")
		logged.WriteString(line + "\n")
		own.WriteString(rest)
	}
	return own.String(), logged.String()
}
