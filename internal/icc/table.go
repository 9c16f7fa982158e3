package icc

import "slices"

// lookupTable reads one of the four table types (10.8 to 10.11), which converts between
// two colour spaces.
func (r *reader) lookupTable(from, to string) []stage {
	kind, inputs, outputs := r.tagType(), r.number(1), r.number(1)
	if inputs < 1 || outputs < 1 || max(inputs, outputs) > MostChannels {
		r.failed = true
		return nil
	}
	switch kind {
	case "mft1":
		return r.plainTable(inputs, outputs, 1, from)
	case "mft2":
		// This type keeps the older encoding of CIELAB, whose top is 0xFF00.
		const oldLabTop = float64(0xff00) / 0xffff
		stages := r.plainTable(inputs, outputs, 2, from)
		if from == spaceLab {
			stages = slices.Insert(stages, 0, scale(oldLabTop))
		}
		if to == spaceLab {
			stages = append(stages, scale(1/oldLabTop))
		}
		return stages
	case "mAB ":
		stages := r.composedTable(inputs, outputs, inputs, outputs)
		slices.Reverse(stages)
		return stages
	case "mBA ":
		return r.composedTable(inputs, outputs, outputs, inputs)
	}
	r.failed = true
	return nil
}

func (r *reader) matrix() (m matrix) {
	for i := range 9 {
		m[i/3][i%3] = r.fixed()
	}
	return m
}

func (r *reader) grid(points []int, outputs, size int) stage {
	count := outputs
	for _, n := range points {
		if count *= n; n < 2 || count > len(r.data) {
			r.failed = true
			return nil
		}
	}
	return throughGrid(points, outputs, r.samples(count, size))
}

func (r *reader) curves(count int, read func() curve) stage {
	curves := make([]curve, count)
	for i := range curves {
		curves[i] = read()
	}
	return throughCurves(curves...)
}

func (r *reader) plainTable(inputs, outputs, size int, from string) (stages []stage) {
	points := r.number(1)
	r.take(1)
	if m := r.matrix(); from == spaceXYZ {
		stages = append(stages, m.stage())
	}
	before, after := 256, 256
	if size == 2 {
		before, after = r.number(2), r.number(2)
	}
	stages = append(stages, r.curves(inputs, func() curve { return sampledCurve(r.samples(before, size)) }))
	if points > 0 {
		stages = append(stages, r.grid(slices.Repeat([]int{points}, inputs), outputs, size))
	}
	return append(stages, r.curves(outputs, func() curve { return sampledCurve(r.samples(after, size)) }))
}

// composedTable returns the parts that are present, from the connection space's end.
func (r *reader) composedTable(inputs, outputs, deviceChannels, connectionChannels int) (stages []stage) {
	r.take(2)
	connectionCurves := func() stage { return r.curves(connectionChannels, r.curve) }
	parts := [...]func() stage{
		connectionCurves,
		func() stage { return r.matrix().plus([3]float64{r.fixed(), r.fixed(), r.fixed()}) },
		connectionCurves,
		func() stage {
			points := make([]int, 16)
			for i := range points {
				points[i] = r.number(1)
			}
			return r.grid(points[:inputs], outputs, r.number(4)>>24)
		},
		func() stage { return r.curves(deviceChannels, r.curve) },
	}
	for _, read := range parts {
		if offset, next := r.number(4), r.at; offset != 0 {
			r.at = min(offset, len(r.data))
			stages = append(stages, read())
			r.at = next
		}
	}
	return stages
}
