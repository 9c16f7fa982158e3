package report

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Style is how a stretch of a line looks on a terminal.
type Style string

// The styles, as the parameters of their escape sequences.
const (
	Plain   Style = ""
	Heading Style = "1"
	Faint   Style = "2"
	Bad     Style = "1;31"
	Good    Style = "32"
	Notable Style = "33"
	Keyword Style = "36"
)

// Printer writes lines. Only it can put a control character in them.
type Printer struct {
	out    *bufio.Writer
	colour bool
}

// NewPrinter returns a printer that uses colour if w is a terminal and NO_COLOR is not set.
func NewPrinter(w io.Writer) *Printer {
	p := &Printer{out: bufio.NewWriterSize(w, 64<<10)}
	if file, ok := w.(*os.File); ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" {
		_, err := unix.IoctlGetTermios(int(file.Fd()), unix.TCGETS)
		p.colour = err == nil
	}
	return p
}

// Put adds to the line. A failure to write is kept for [Printer.Flush].
func (p *Printer) Put(style Style, format string, args ...any) *Printer {
	text, styled := p.out.AvailableBuffer(), p.colour && style != Plain
	if styled {
		text = fmt.Appendf(text, "\x1b[%sm", style)
	}
	if text = appendPrintable(text, fmt.Sprintf(format, args...)); styled {
		text = append(text, "\x1b[m"...)
	}
	_, _ = p.out.Write(text)
	return p
}

// Line adds to the line and ends it.
func (p *Printer) Line(style Style, format string, args ...any) { p.Put(style, format, args...).End() }

// End ends the line.
func (p *Printer) End() { _ = p.out.WriteByte('\n') }

// Flush writes what is buffered, and returns the first failure to write.
func (p *Printer) Flush() error { return p.out.Flush() }
