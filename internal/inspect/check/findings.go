package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// Result is what a check has found.
type Result struct {
	Classes    int           `json:"classes"`
	References int           `json:"references"`
	Findings   []*Finding    `json:"findings"`
	Warnings   []report.Text `json:"warnings,omitempty"`
}

// Finding is one error, and all the places where it awaits.
type Finding struct {
	Error    report.Text `json:"error"`
	Message  report.Text `json:"message"`
	Hint     report.Text `json:"hint,omitempty"`
	Shadowed *Shadowing  `json:"shadowed,omitempty"`
	Sites    []Site      `json:"sites"`
}

// Shadowing says that a class has a second, different copy, which is not loaded.
type Shadowing struct {
	Class  report.Text `json:"class"`
	Used   report.Text `json:"used"`
	Hidden report.Text `json:"hidden"`
	// HasMember says that the hidden copy has the field or method that is missing.
	HasMember bool `json:"hasMember"`
}

// Moment is when a class as a whole fails.
type Moment string

// The moments.
const (
	Loading     Moment = "loading"
	Verifying   Moment = "verifying"
	CalledByJDK Moment = "the JDK calls"
)

// Site is an instruction or, with a Moment, a class.
type Site struct {
	Class      report.Text `json:"class"`
	Entry      report.Text `json:"entry"`
	Moment     Moment      `json:"when,omitempty"`
	Method     report.Text `json:"method,omitempty"`
	Descriptor report.Text `json:"descriptor,omitempty"`
	File       report.Text `json:"file,omitempty"`
	Line       int         `json:"line,omitempty"`
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(b.Moment, a.Moment), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Method, b.Method), cmp.Compare(a.Descriptor, b.Descriptor))
}

type findingKey struct{ class, message string }

// problem is an error before it is explained.
type problem struct {
	class, message string
	about          string   // the class that is at fault or missing
	involved       []string // other classes of which a wrong copy could be the cause
	member         member   // that a reference names in about
	hint           string
}

// member is a field or a method. The zero member is none.
type member struct{ name, descriptor string }

func (m member) isMethod() bool { return strings.HasPrefix(m.descriptor, "(") }

func (p *problem) describeError(t *vm.Thread, exception heap.Ref) {
	p.class, p.message = t.ClassOf(exception).Name(), t.GoString(vm.Get[heap.Ref](t, exception, "detailMessage"))
}

// describeReference fills in what a constant of a class names.
func (p *problem) describeReference(from *vm.Class, index classfile.Index) {
	pool := from.Pool()
	if pool.Tag(index) == classfile.TagMethodHandle {
		_, index = pool.MethodHandle(index)
	}
	switch pool.Tag(index) {
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		index, p.member.name, p.member.descriptor = pool.MemberRef(index)
		fallthrough
	case classfile.TagClass:
		p.about = elementName(pool.ClassName(index))
	default:
	}
}

// missingClass returns the class that a NoClassDefFoundError has failed to find, or "".
func (p *problem) missingClass() string {
	if p.class != vm.NoClassDefFoundError || strings.Contains(p.message, " ") {
		return ""
	}
	return elementName(p.message)
}

// catch describes a pending error, and reports whether it is one of the class's and not of the VM's.
func (s *scanner) catch(p *problem, err error) bool {
	if !s.t.Threw(err, vm.LinkageError) && !s.t.Threw(err, "java/lang/SecurityException") {
		s.failure = cmp.Or(s.failure, s.t.Describe(err))
		return false
	}
	p.describeError(s.t, s.t.Catch())
	return true
}

func (s *scanner) reportReference(at vm.Frame, index classfile.Index, err error) {
	var p problem
	if p.describeReference(at.Method.Class(), index); s.catch(&p, err) {
		s.report(p, s.siteAt(at))
	}
}

func (s *scanner) reportClass(name string, when Moment, err error) {
	if p := (problem{about: name}); s.catch(&p, err) {
		s.report(p, s.siteOfClass(name, when))
	}
}

func (s *scanner) report(p problem, site Site) {
	if s.ignores(string(site.Class)) || s.ignores(cmp.Or(p.missingClass(), p.about)) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := findingKey{p.class, p.message}
	f := s.findings[key]
	if f == nil {
		f = s.hints.explain(p)
		s.findings[key] = f
	}
	f.Sites = append(f.Sites, site)
}

func (c *Checker) siteOfClass(name string, when Moment) Site {
	site := Site{Class: report.Clone(classfile.JavaName(name)), Moment: when}
	if copies := c.path.Copies(name); len(copies) > 0 {
		site.Entry = report.Text(copies[0].Entry.Name)
	}
	return site
}

func (c *Checker) siteAt(at vm.Frame) Site {
	return c.siteOfDeclared(vm.Frame{Method: at.Method, BCI: at.Method.DeclaredIndex(at.BCI)})
}

// siteOfDeclared is siteAt for an index into the code as the class file has it.
func (c *Checker) siteOfDeclared(at vm.Frame) Site {
	class := at.Method.Class()
	site := c.siteOfClass(class.Name(), "")
	file, _ := class.Pool().SourceFile(class.Attributes)
	site.Method, site.Descriptor, site.File = report.Clone(at.Method.Name()), report.Clone(at.Method.Descriptor()), report.Clone(file)
	site.Line = max(class.Pool().LineAt(at.Method.DeclaredCode(), at.BCI), 0)
	return site
}

func (c *Checker) result(classes, references int) *Result {
	findings := slices.AppendSeq([]*Finding{}, maps.Values(c.findings))
	slices.SortFunc(findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.Error, b.Error), cmp.Compare(a.Message, b.Message))
	})
	for _, f := range findings {
		slices.SortFunc(f.Sites, compareSites)
		f.Sites = slices.Compact(f.Sites)
	}
	return &Result{classes, references, findings, c.warnings()}
}
