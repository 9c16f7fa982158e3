package main

import (
	"fmt"
	"math"
)

type cost struct{ milliseconds, megabytes float64 }

type row struct{ hotspot, first, repeat cost }

// ratios are HotSpot's costs over Cortado's: above 1, Cortado does better.
func (r row) ratios() (first, repeat, memory float64) {
	return r.hotspot.milliseconds / r.first.milliseconds, r.hotspot.milliseconds / r.repeat.milliseconds, r.hotspot.megabytes / r.repeat.megabytes
}

func printHeading(set string) {
	fmt.Printf("\n%-20s %26s %26s %26s\n", "", "wall time, ms", "peak memory, MB", "HotSpot over Cortado")
	fmt.Printf("%-20s %8s %8s %8s %8[2]s %8s %8s %8[3]s %8s %8s\n", set, "HotSpot", "first", "repeat", "memory")
}

func (r row) print(name string) {
	first, repeat, memory := r.ratios()
	fmt.Printf("%-20s %8.1f %8.1f %8.1f %8.0f %8.0f %8.0f %7.2fx %7.2fx %7.2fx\n", name,
		r.hotspot.milliseconds, r.first.milliseconds, r.repeat.milliseconds,
		r.hotspot.megabytes, r.first.megabytes, r.repeat.megabytes, first, repeat, memory)
}

func printMeans(rows []row) {
	if len(rows) < 2 {
		return
	}
	first, repeat, memory := 1.0, 1.0, 1.0
	root := 1 / float64(len(rows))
	for _, r := range rows {
		f, p, m := r.ratios()
		first, repeat, memory = first*math.Pow(f, root), repeat*math.Pow(p, root), memory*math.Pow(m, root)
	}
	fmt.Printf("%-74s %7.2fx %7.2fx %7.2fx\n", "geometric mean", first, repeat, memory)
}
