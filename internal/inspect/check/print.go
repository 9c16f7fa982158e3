package check

import (
	"fmt"
	"strings"

	"github.com/cortadovm/cortado/internal/inspect/report"
)

// Print writes a result for a person. Of each finding's sites it shows at most so many, unless that is zero.
func (r *Result) Print(p *report.Printer, mostSites int) {
	places := 0
	for _, f := range r.Findings {
		places += len(f.Sites)
		f.print(p, mostSites)
	}
	for _, warning := range r.Warnings {
		p.Put(report.Notable, "Warning: ").Line(report.Plain, "%s", warning)
	}
	checked := fmt.Sprintf("Checked %s in %s", report.Count(r.References, "reference"), report.Count(r.Classes, "class"))
	if len(r.Findings) == 0 {
		p.Put(report.Plain, "%s: ", checked).Line(report.Good, "no linkage errors.")
	} else {
		p.Put(report.Plain, "%s: ", checked).Line(report.Bad, "%s, at %s.", report.Count(len(r.Findings), "error"), report.Count(places, "place"))
	}
}

func (f *Finding) print(p *report.Printer, mostSites int) {
	p.Put(report.Bad, "%s: ", strings.TrimPrefix(string(f.Error), "java.lang."))
	// The lines after the first are indented, so that a name with a line break cannot pass for a finding.
	indent := ""
	for line := range strings.SplitSeq(strings.TrimSpace(string(f.Message)), "\n") {
		p.Line(report.Heading, "%s%s", indent, line)
		indent = "    "
	}
	for i, site := range f.Sites {
		if i == mostSites && i > 0 {
			p.Line(report.Faint, "    and at %s more", report.Number(len(f.Sites)-i))
			break
		}
		p.Put(report.Plain, "    %s", site).Line(report.Faint, " in %s", site.Entry)
	}
	for _, hint := range f.hints() {
		p.Put(report.Notable, "    hint: ").Line(report.Plain, "%s", hint)
	}
	p.End()
}

func (f *Finding) hints() (hints []report.Text) {
	if f.Hint != "" {
		hints = append(hints, f.Hint)
	}
	switch s := f.Shadowed; {
	case s == nil:
	case s.HasMember:
		hints = append(hints, report.Textf("the copy of %s in %s has it, but the one in %s comes first and shadows that", s.Class, s.Hidden, s.Used))
	default:
		hints = append(hints, report.Textf("%s comes from %s, which shadows a different copy in %s", s.Class, s.Used, s.Hidden))
	}
	return hints
}

func (s Site) String() string {
	switch {
	case s.Moment != "":
		return fmt.Sprintf("when %s %s", s.Moment, s.Class)
	case s.File == "":
		return fmt.Sprintf("at %s.%s(Unknown Source)", s.Class, s.Method)
	case s.Line == 0:
		return fmt.Sprintf("at %s.%s(%s)", s.Class, s.Method, s.File)
	}
	return fmt.Sprintf("at %s.%s(%s:%d)", s.Class, s.Method, s.File, s.Line)
}
