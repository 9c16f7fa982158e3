package main

import (
	"fmt"
	"html"
	"strings"
)

type namedRow struct {
	name string
	row
}

// chart draws, as SVG, each case's wall time as a share of HotSpot's.
func chart(rows []namedRow) string {
	const (
		width, left, top = 760, 130, 56
		hotspotWidth     = 400.0
		bar, pitch       = 10, 28
		first, repeat    = "#d9b48f", "#6b3e1e"
	)
	height := top + pitch*len(rows) + 8
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#222">`, width, height)
	add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	add(`<text x="%d" y="18" font-size="14" font-weight="bold">Wall time of the whole process, as a share of HotSpot's (shorter is better)</text>`, left)
	for i, key := range [...]struct{ colour, label string }{{first, "Cortado, first run"}, {repeat, "Cortado, repeat run"}} {
		add(`<rect x="%d" y="31" width="%d" height="%[2]d" fill="%s"/><text x="%d" y="40">%s</text>`, left+140*i, bar, key.colour, left+140*i+14, key.label)
	}
	add(`<path d="M%.0f %dV%d" stroke="#888" stroke-dasharray="3"/><text x="%.0[1]f" y="44" text-anchor="middle">HotSpot 25</text>`, left+hotspotWidth, top-8, height-4)
	for i, r := range rows {
		y := top + pitch*i
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+bar+4, html.EscapeString(r.name))
		for k, part := range [...]struct {
			colour string
			cost
		}{{first, r.first}, {repeat, r.repeat}} {
			length := min(hotspotWidth*part.milliseconds/r.hotspot.milliseconds, width-left-90)
			add(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/><text x="%.1f" y="%d" font-size="10">%.0f ms, %.1f×</text>`,
				left, y+k*(bar+1), length, bar, part.colour, left+length+4, y+k*(bar+1)+bar-1, part.milliseconds, r.hotspot.milliseconds/part.milliseconds)
		}
	}
	add(`</svg>`)
	return svg.String()
}
