package colour

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cortadovm/cortado/internal/icc"
)

// pixelFormat says where a pixel's samples are, in bytes.
type pixelFormat struct {
	size, sampleSize int
	colours          []int
	alpha            int // negative for none
	premultiplied    bool
}

// formatOf decodes the bits of LCMSImageLayout.pixelType.
func formatOf(bits int32) pixelFormat {
	const reversed, alphaAtOtherEnd, premultiplied = 1 << 10, 1 << 14, 1 << 23
	channels, extra := int(bits>>3&15), int(bits>>7&7)
	f := pixelFormat{sampleSize: int(bits & 7), alpha: -1, premultiplied: bits&premultiplied != 0}
	f.size = (channels + extra) * f.sampleSize
	first := 0
	if extra > 0 {
		if f.alpha = channels * f.sampleSize; (bits&reversed != 0) != (bits&alphaAtOtherEnd != 0) {
			first, f.alpha = extra, 0
		}
	}
	for i := range channels {
		f.colours = append(f.colours, (first+i)*f.sampleSize)
	}
	if bits&reversed != 0 {
		slices.Reverse(f.colours)
	}
	return f
}

func (f *pixelFormat) read(sample []byte) float64 {
	if f.sampleSize == 1 {
		return float64(sample[0]) / math.MaxUint8
	}
	return float64(binary.NativeEndian.Uint16(sample)) / math.MaxUint16
}

func (f *pixelFormat) write(sample []byte, value float64) {
	if value = min(max(value, 0), 1); f.sampleSize == 1 {
		sample[0] = byte(value*math.MaxUint8 + 0.5)
	} else {
		binary.NativeEndian.PutUint16(sample, uint16(value*math.MaxUint16+0.5))
	}
}

func (r *resource) convertPixels(count int, source, target []byte) {
	var c icc.Colour
	for i := range count {
		in, out, alpha := source[i*r.from.size:], target[i*r.to.size:], 1.0
		if r.from.alpha >= 0 {
			alpha = r.from.read(in[r.from.alpha:])
		}
		for channel, at := range r.from.colours {
			if c[channel] = r.from.read(in[at:]); r.from.premultiplied && alpha > 0 {
				c[channel] /= alpha
			}
		}
		r.convert.Convert(&c)
		for channel, at := range r.to.colours {
			if r.to.premultiplied {
				c[channel] *= alpha
			}
			r.to.write(out[at:], c[channel])
		}
		if r.from.alpha >= 0 && r.to.alpha >= 0 {
			r.to.write(out[r.to.alpha:], alpha)
		}
	}
}
