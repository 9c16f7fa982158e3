package trace

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"

	"github.com/cortadovm/cortado/internal/inspect/page"
	"github.com/cortadovm/cortado/internal/inspect/report"
)

// mostPageEvents is what a page holds, and a browser still opens quickly.
const mostPageEvents = 100_000

// pageSink gathers the data of a page. Neighbouring steps differ little, so their frames,
// objects and classes are each kept once, in Parts.
type pageSink struct {
	Events   []*Event          `json:"events"`
	Omitted  int               `json:"omitted"`
	Steps    []pageStep        `json:"steps"`
	Parts    []json.RawMessage `json:"parts"`
	Listings []*Listing        `json:"listings"`

	file     *os.File
	err      error
	parts    map[string]int
	listings map[*Listing]int
}

type pageStep struct {
	At      Microseconds `json:"at"`
	Thread  report.Text  `json:"thread"`
	Events  int          `json:"events"` // that came before it
	Depth   int          `json:"depth"`
	Frames  []int        `json:"frames"`
	Objects []int        `json:"objects,omitempty"`
	Classes []int        `json:"classes,omitempty"`
}

type pageFrame struct {
	Frame
	Listing int `json:"listing,omitempty"` // counted from one
}

// Page returns a sink that writes a page when the trace ends, and closes the file.
func Page(file *os.File) Sink {
	return &pageSink{file: file, parts: map[string]int{}, listings: map[*Listing]int{}}
}

func (s *pageSink) Event(e *Event) {
	if len(s.Events) == mostPageEvents {
		s.Omitted++
	} else {
		s.Events = append(s.Events, e)
	}
}

func (s *pageSink) Step(step *Step) {
	frames := make([]pageFrame, len(step.Frames))
	for i, f := range step.Frames {
		if f.listing != nil && s.listings[f.listing] == 0 {
			s.Listings = append(s.Listings, f.listing)
			s.listings[f.listing] = len(s.Listings)
		}
		frames[i] = pageFrame{f, s.listings[f.listing]}
	}
	s.Steps = append(s.Steps, pageStep{step.At, step.Thread, len(s.Events), step.Depth, keep(s, frames), keep(s, step.Objects), keep(s, step.Classes)})
}

// keep returns the positions of values in Parts.
func keep[T any](s *pageSink, values []T) (positions []int) {
	for _, value := range values {
		encoded, err := json.Marshal(value)
		s.err = cmp.Or(s.err, err)
		position, known := s.parts[string(encoded)]
		if !known {
			position, s.Parts = len(s.Parts), append(s.Parts, encoded)
			s.parts[string(encoded)] = position
		}
		positions = append(positions, position)
	}
	return positions
}

func (s *pageSink) Close() error {
	return errors.Join(s.err, page.Write(s.file, page.Trace, s), s.file.Close())
}
