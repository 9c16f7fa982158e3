package profile

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"time"
)

// message is an encoded protocol buffer. The few that pprof's profile.proto needs are written
// here because its Go package, and the protobuf module, would slow down every start.
type message []byte

func (m message) number(field int, value int64) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), uint64(value))
}

func (m message) nested(field int, body []byte) message {
	return append(binary.AppendUvarint(append(m, byte(field<<3|2)), uint64(len(body))), body...)
}

// The fields of a Profile.
const (
	fieldSampleType  = 1
	fieldSample      = 2
	fieldMapping     = 3
	fieldLocation    = 4
	fieldFunction    = 5
	fieldString      = 6
	fieldTime        = 9
	fieldDuration    = 10
	fieldPeriodType  = 11
	fieldPeriod      = 12
	fieldDefaultType = 14
)

// valueType is what one of a sample's values measures, and its unit.
type valueType struct{ name, unit string }

// write encodes the samples, whose values have the given types, as gzipped profile.proto.
// pprof shows the second type unless it is asked for another.
func (s *stacks) write(w io.Writer, types []valueType, periodType valueType, period int64) error {
	indices, table := map[string]int64{"": 0}, message{}.nested(fieldString, nil)
	text := func(value string) int64 {
		if _, known := indices[value]; !known {
			indices[value], table = int64(len(indices)), table.nested(fieldString, []byte(value))
		}
		return indices[value]
	}
	pair := func(first, second int64) message { return message{}.number(1, first).number(2, second) }

	var out message
	for _, t := range types {
		out = out.nested(fieldSampleType, pair(text(t.name), text(t.unit)))
	}
	for _, sample := range s.samples {
		body := message{}.nested(1, []byte(sample.locations)) // varints, as a packed field has them
		for _, value := range sample.values[:len(types)] {
			body = body.number(2, int64(value+0.5))
		}
		out = out.nested(fieldSample, body.nested(3, pair(text(s.labelName), text(sample.label))))
	}
	// One mapping that has its functions, files and lines keeps pprof from looking for a binary.
	out = out.nested(fieldMapping, message{}.number(1, 1).number(5, text("java")).number(7, 1).number(8, 1).number(9, 1))
	functions := map[function]int64{}
	for i, l := range s.locations {
		if functions[l.function] == 0 {
			functions[l.function] = int64(len(functions) + 1)
			// A system name equal to the name would have pprof demangle <init> away.
			out = out.nested(fieldFunction, pair(functions[l.function], text(l.name)).number(3, text(l.name+l.descriptor)).number(4, text(l.file)))
		}
		out = out.nested(fieldLocation, pair(int64(i+1), 1).nested(4, pair(functions[l.function], int64(l.line))))
	}
	out = out.nested(fieldPeriodType, pair(text(periodType.name), text(periodType.unit))).number(fieldPeriod, period)
	out = out.number(fieldDefaultType, text(types[1].name))
	out = out.number(fieldTime, s.started.UnixNano()).number(fieldDuration, int64(time.Since(s.started)))

	compressed := gzip.NewWriter(w)
	_, err := compressed.Write(append(out, table...))
	return errors.Join(err, compressed.Close())
}
