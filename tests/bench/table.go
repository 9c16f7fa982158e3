package main

import (
	"fmt"
	"math"
	"slices"
)

type cost struct{ milliseconds, megabytes float64 }

type row struct{ hotspot, first, changed, repeat cost }

// ratios are HotSpot's costs over Cortado's: above 1, Cortado does better.
func (r row) ratios() []float64 {
	time := r.hotspot.milliseconds
	return []float64{time / r.first.milliseconds, time / r.changed.milliseconds, time / r.repeat.milliseconds, r.hotspot.megabytes / r.repeat.megabytes}
}

func printHeading(set string) {
	fmt.Printf("\n%-20s %35s %26s %35s\n", "", "wall time, ms", "peak memory, MB", "HotSpot over Cortado")
	fmt.Printf("%-20s %8s %8s %8s %8s %8[2]s %8s %8[5]s %8[3]s %8s %8s %8s\n", set, "HotSpot", "first", "changed", "repeat", "memory")
}

func columns(format string, values ...float64) (text string) {
	for _, value := range values {
		if math.IsNaN(value) {
			text += fmt.Sprintf(" %8s", "-")
		} else {
			text += fmt.Sprintf(format, value)
		}
	}
	return text
}

func (r row) print(name string) {
	fmt.Printf("%-20s%s%s%s\n", name,
		columns(" %8.1f", r.hotspot.milliseconds, r.first.milliseconds, r.changed.milliseconds, r.repeat.milliseconds),
		columns(" %8.0f", r.hotspot.megabytes, r.first.megabytes, r.repeat.megabytes), columns(" %7.2fx", r.ratios()...))
}

// printMeans takes each mean over the cases that have the column.
func printMeans(rows []row) {
	if len(rows) < 2 {
		return
	}
	means := rows[0].ratios()
	for i := range means {
		having := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return math.IsNaN(r.ratios()[i]) })
		logs := 0.0
		for _, r := range having {
			logs += math.Log(r.ratios()[i])
		}
		means[i] = math.Exp(logs / float64(len(having)))
	}
	fmt.Printf("%-83s%s\n", "geometric mean", columns(" %7.2fx", means...))
}
