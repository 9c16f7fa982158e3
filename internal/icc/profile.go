// Package icc reads ICC colour profiles and converts colours between them. Section numbers
// are those of ICC.1:2010.
package icc

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

const (
	headerSize   = 128
	tagEntrySize = 12
	mostTags     = 100
	// Header is the signature under which Java reads and writes a profile's header.
	Header = "head"
)

// ErrMalformed is the error of a profile or a tag that cannot be read.
var ErrMalformed = errors.New("malformed ICC profile")

// Profile is an immutable profile.
type Profile struct {
	data []byte
	tags map[string][]byte
}

// Parse checks a profile's header and tag table (section 7), and keeps data.
func Parse(data []byte) (*Profile, error) {
	r := reader{data: data}
	r.take(36)
	magic := string(r.take(4))
	r.take(headerSize - 40)
	count := r.number(4)
	if magic != "acsp" || count > mostTags {
		return nil, ErrMalformed
	}
	p := &Profile{data: data, tags: map[string][]byte{}}
	for range count {
		// Profiles in the wild have stray entries, which only matter if they are asked for.
		if signature, offset, size := string(r.take(4)), r.number(4), r.number(4); offset+size <= len(data) {
			p.tags[signature] = data[offset:][:size]
		}
	}
	if r.failed {
		return nil, ErrMalformed
	}
	return p, nil
}

// Bytes returns the whole profile. Callers must not change it.
func (p *Profile) Bytes() []byte { return p.data }

// Tag returns a tag's data, or nil. Callers must not change it.
func (p *Profile) Tag(signature string) []byte {
	if signature == Header {
		return p.data[:headerSize]
	}
	return p.tags[signature]
}

// WithTag returns a profile in which one tag, or the header, is replaced.
func (p *Profile) WithTag(signature string, data []byte) (*Profile, error) {
	const typeAndReserved = 8
	header, tags := p.Tag(Header), maps.Clone(p.tags)
	switch {
	case signature == Header && len(data) >= headerSize:
		header = data[:headerSize]
	case signature != Header && len(data) >= typeAndReserved && data[0] != 0:
		tags[signature] = data
	default:
		return nil, ErrMalformed
	}
	table, bodies := binary.BigEndian.AppendUint32(slices.Clone(header), uint32(len(tags))), []byte(nil)
	start := len(table) + len(tags)*tagEntrySize
	for _, signature := range slices.Sorted(maps.Keys(tags)) {
		table = binary.BigEndian.AppendUint32(append(table, signature...), uint32(start+len(bodies)))
		table = binary.BigEndian.AppendUint32(table, uint32(len(tags[signature])))
		bodies = append(append(bodies, tags[signature]...), make([]byte, -len(tags[signature])&3)...)
	}
	binary.BigEndian.PutUint32(table, uint32(start+len(bodies)))
	return Parse(append(table, bodies...))
}

func (p *Profile) class() string           { return string(p.data[12:16]) }
func (p *Profile) deviceSpace() string     { return string(p.data[16:20]) }
func (p *Profile) connectionSpace() string { return string(p.data[20:24]) }

// reader takes big-endian values from a tag. Past the end, it gives zeros and has failed.
type reader struct {
	data   []byte
	at     int
	failed bool
}

func (r *reader) take(size int) []byte {
	if size > len(r.data)-r.at {
		r.failed = true
		return nil
	}
	r.at += size
	return r.data[r.at-size : r.at]
}

func (r *reader) number(size int) (n int) {
	for _, b := range r.take(size) {
		n = n<<8 | int(b)
	}
	return n
}

// fixed reads an s15Fixed16Number.
func (r *reader) fixed() float64 { return float64(int32(r.number(4))) / (1 << 16) }

// samples reads numbers of one or two bytes as fractions of their range.
func (r *reader) samples(count, size int) []float64 {
	if size < 1 || size > 2 || count < 1 || count > (len(r.data)-r.at)/size {
		r.failed = true
		return nil
	}
	values := make([]float64, count)
	for i := range values {
		values[i] = float64(r.number(size)) / float64(int(1)<<(8*size)-1)
	}
	return values
}

// tagType reads the first eight bytes of a tag.
func (r *reader) tagType() string {
	signature := string(r.take(4))
	r.take(4)
	return signature
}

func (r *reader) xyz() [3]float64 {
	if r.tagType() != "XYZ " {
		r.failed = true
	}
	return [3]float64{r.fixed(), r.fixed(), r.fixed()}
}
