package icc

import "slices"

const (
	spaceXYZ  = "XYZ "
	spaceLab  = "Lab "
	spaceGray = "GRAY"

	// largestXYZ is what a component of 1 stands for in a table of X, Y and Z.
	largestXYZ = 1 + 32767.0/32768
)

// Intent is a rendering intent (6.2).
type Intent int

const (
	perceptual Intent = iota
	relativeColorimetric
	_
	absoluteColorimetric
)

// Transform converts colours. It is safe for concurrent use.
type Transform struct{ stages []stage }

// NewTransform converts from the first profile's device to the last one's, by way of the
// devices of those between.
func NewTransform(intent Intent, profiles ...*Profile) (*Transform, error) {
	b := builder{intent: intent}
	for i, p := range profiles {
		switch p.class() {
		case "link", "abst":
			b.link(p, i > 0, i < len(profiles)-1)
		default:
			if i > 0 {
				b.toDevice(p)
			}
			if i == 0 || i < len(profiles)-1 {
				b.fromDevice(p)
			}
		}
	}
	if slices.ContainsFunc(b.readers, func(r *reader) bool { return r.failed }) {
		return nil, ErrMalformed
	}
	return &Transform{b.stages}, nil
}

// Convert converts a colour in place.
func (t *Transform) Convert(c *Colour) {
	for _, stage := range t.stages {
		stage(c)
	}
}

type builder struct {
	intent  Intent
	stages  []stage
	readers []*reader
}

func (b *builder) add(stages ...stage) { b.stages = append(b.stages, stages...) }

func (b *builder) read(tag []byte) *reader {
	b.readers = append(b.readers, &reader{data: tag})
	return b.readers[len(b.readers)-1]
}

// table returns the tag of a direction, A2B or B2A, that suits the intent, or nil.
func (b *builder) table(p *Profile, direction string) []byte {
	intent := b.intent
	if intent == absoluteColorimetric {
		intent = relativeColorimetric
	}
	if tag := p.Tag(direction + string(rune('0'+intent))); tag != nil {
		return tag
	}
	return p.Tag(direction + string(rune('0'+perceptual)))
}

func (b *builder) decode(space string) {
	switch space {
	case spaceLab:
		b.add(labToXYZ)
	case spaceXYZ:
		b.add(scale(largestXYZ))
	}
}

func (b *builder) encode(space string) {
	switch space {
	case spaceLab:
		b.add(xyzToLab)
	case spaceXYZ:
		b.add(scale(1 / largestXYZ))
	}
}

// link adds a profile that is one table, whichever its neighbours.
func (b *builder) link(p *Profile, hasBefore, hasAfter bool) {
	if hasBefore {
		b.encode(p.deviceSpace())
	}
	b.add(b.read(b.table(p, "A2B")).lookupTable(p.deviceSpace(), p.connectionSpace())...)
	if hasAfter {
		b.decode(p.connectionSpace())
	}
}

func (b *builder) fromDevice(p *Profile) {
	switch table := b.table(p, "A2B"); {
	case table != nil:
		b.link(p, false, true)
	case p.deviceSpace() == spaceGray:
		b.add(throughCurves(b.read(p.Tag("kTRC")).curve()))
		if p.connectionSpace() == spaceLab {
			const neutral = 128.0 / 255
			b.add(matrix{{1}}.plus([3]float64{0, neutral, neutral}), labToXYZ)
		} else {
			b.add(matrix{{d50[0]}, {d50[1]}, {d50[2]}}.stage())
		}
	default:
		b.add(throughCurves(b.toneCurves(p, "rgb")...), b.primaries(p).stage())
	}
	b.add(b.mediaWhite(p).stage())
}

func (b *builder) toDevice(p *Profile) {
	b.add(b.mediaWhite(p).inverse().stage())
	channels := "rgb"
	switch table := b.table(p, "B2A"); {
	case table != nil:
		b.encode(p.connectionSpace())
		b.add(b.read(table).lookupTable(p.connectionSpace(), p.deviceSpace())...)
		return
	case p.deviceSpace() != spaceGray:
		b.add(b.primaries(p).inverse().stage())
	case p.connectionSpace() == spaceLab:
		b.add(xyzToLab)
		channels = "k"
	default:
		b.add(matrix{{1: 1}}.stage())
		channels = "k"
	}
	curves := b.toneCurves(p, channels)
	for i, c := range curves {
		if c != nil {
			curves[i] = c.inverse()
		}
	}
	b.add(throughCurves(curves...))
}

// toneCurves returns nil for a curve that cannot be read.
func (b *builder) toneCurves(p *Profile, channels string) []curve {
	curves := make([]curve, len(channels))
	for i, channel := range channels {
		r := b.read(p.Tag(string(channel) + "TRC"))
		if c := r.curve(); !r.failed {
			curves[i] = c
		}
	}
	return curves
}

func (b *builder) primaries(p *Profile) (m matrix) {
	for column, channel := range "rgb" {
		for row, value := range b.read(p.Tag(string(channel) + "XYZ")).xyz() {
			m[row][column] = value
		}
	}
	return m
}

// mediaWhite takes relative colours to absolute ones if the intent asks for that (6.3.2).
// The eye adapts to a display, whose white is therefore the connection space's.
func (b *builder) mediaWhite(p *Profile) matrix {
	white := d50
	if b.intent == absoluteColorimetric && p.class() != "mntr" && p.Tag("wtpt") != nil {
		white = b.read(p.Tag("wtpt")).xyz()
	}
	return diagonal([3]float64{white[0] / d50[0], white[1] / d50[1], white[2] / d50[2]})
}
