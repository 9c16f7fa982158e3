package trace

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/cortadovm/cortado/internal/inspect/report"
)

// destination is a file, or a standard stream, which stays open and gets each line at once so
// that it stands in order with the program's own.
type destination struct{ file *os.File }

func (d destination) isStream() bool { return d.file == os.Stderr || d.file == os.Stdout }

func (d destination) close(failure error) error {
	if d.isStream() {
		return failure
	}
	return errors.Join(failure, d.file.Close())
}

type textSink struct {
	destination
	p *report.Printer
}

// Text returns a sink that writes lines for a person, and closes the file.
func Text(file *os.File) Sink { return &textSink{destination{file}, report.NewPrinter(file)} }

func (s *textSink) start(at Microseconds, style report.Style, kind Kind) {
	s.p.Put(report.Faint, "%9.3f ms  ", float64(at)/1000).Put(style, "%-12s", kind)
}

func (s *textSink) end(thread report.Text) {
	if thread != "" && thread != "main" {
		s.p.Put(report.Faint, " [%s]", thread)
	}
	if s.p.End(); s.isStream() {
		_ = s.p.Flush() // the printer keeps a failure
	}
}

func (s *textSink) Event(e *Event) {
	style := report.Keyword
	switch e.Kind {
	case Failed, Deoptimised:
		style = report.Bad
	case Collected, Finalised, Unloaded, Note:
		style = report.Notable
	case Compiled, Optimised:
		style = report.Good
	default:
	}
	s.start(e.At, style, e.Kind)
	if e.Class != "" {
		s.p.Put(report.Heading, " %s", e.Subject())
	}
	if e.Detail != "" {
		s.p.Put(report.Plain, " %s", e.Detail)
	}
	if e.Duration > 0 {
		s.p.Put(report.Faint, " (%.3f ms)", float64(e.Duration)/1000)
	}
	s.end(e.Thread)
}

func (s *textSink) Step(step *Step) {
	s.start(step.At, report.Plain, "step")
	top := step.Frames[0]
	s.p.Put(report.Faint, " %s", strings.Repeat("· ", max(min(step.Depth, mostFrames)-2, 0))).Put(report.Heading, "%s", top.Method)
	if in := step.Instruction; in != nil {
		s.p.Put(report.Plain, " %d: ", in.Offset).Put(report.Keyword, "%s", strings.TrimSpace(in.Op+" "+in.Operands))
		s.p.Put(report.Faint, "  locals ").Put(report.Plain, "[%s]", spellVariables(top.Locals))
		s.p.Put(report.Faint, "  stack ").Put(report.Plain, "[%s]", spellVariables(top.Stack))
	} else {
		s.p.Put(report.Plain, " (native)")
	}
	s.end(step.Thread)
}

func spellVariables(variables []Variable) string {
	texts := make([]string, len(variables))
	for i, v := range variables {
		if texts[i] = string(v.Value); v.Name != "" {
			texts[i] = string(v.Name + "=" + v.Value)
		}
	}
	return strings.Join(texts, ", ")
}

func (s *textSink) Close() error { return s.close(s.p.Flush()) }

// jsonWriter writes values to a destination, and keeps its first failure.
type jsonWriter struct {
	destination
	out *bufio.Writer
	err error
}

func newJSONWriter(file *os.File) jsonWriter {
	return jsonWriter{destination: destination{file}, out: bufio.NewWriterSize(file, 64<<10)}
}

func writeValue[T any](w *jsonWriter, value T) {
	if w.err = cmp.Or(w.err, report.WriteJSON(w.out, value)); w.isStream() {
		w.err = cmp.Or(w.err, w.out.Flush())
	}
}

func (w *jsonWriter) writeText(text string) {
	_, err := io.WriteString(w.out, text)
	w.err = cmp.Or(w.err, err)
}

func (w *jsonWriter) Close() error { return w.close(cmp.Or(w.err, w.out.Flush())) }

type jsonSink struct{ jsonWriter }

// JSON returns a sink that writes each event and step as a line of JSON, and closes the file.
func JSON(file *os.File) Sink { return &jsonSink{newJSONWriter(file)} }

func (s *jsonSink) Event(e *Event)  { writeValue(&s.jsonWriter, e) }
func (s *jsonSink) Step(step *Step) { writeValue(&s.jsonWriter, step) }
