package check

import (
	"path/filepath"
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// Hints explains a thread's pending exception, if that or one of its causes is a linkage error.
// It runs no Java code and moves no objects.
func Hints(t *vm.Thread) []report.Text {
	const mostCauses = 8
	exception := t.Pending()
	for range mostCauses {
		if hints := hintsFor(t, exception); hints != nil {
			return hints
		}
		cause := vm.Get[heap.Ref](t, exception, "cause")
		if cause == 0 || cause == exception {
			break
		}
		exception = cause
	}
	return nil
}

func hintsFor(t *vm.Thread, exception heap.Ref) []report.Text {
	machine := t.VM()
	if linkageError := machine.FindLoaded(machine.BootLoader(), vm.LinkageError); linkageError == nil || !t.IsInstance(exception, linkageError) {
		return nil
	}
	var p problem
	p.describeError(t, exception)
	// The frames above the program's are the loader's, when a supertype is at fault.
	frames := t.Backtrace(exception)
	own := slices.IndexFunc(frames, func(f vm.Frame) bool { return !machine.DefiningLoader(f.Method.Class()).IsTrusted() })
	if own < 0 {
		return nil
	}
	at := frames[own]
	if own == 0 && at.BCI != vm.NativeBCI {
		if in := classfile.Decode(at.Method.Code().Bytecode, at.BCI); in.Op.Info().Form.HasConstant() {
			p.describeReference(at.Method.Class(), in.Index())
		}
	}
	if p.missingClass() == "" && p.about == "" {
		return nil
	}
	loader := machine.DefiningLoader(at.Method.Class())
	if named := machine.FindLoaded(loader, p.about); p.class == vm.AbstractMethodError && named != nil {
		if resolved := named.LookupMethod(methodarea.Sign(p.member.name, p.member.descriptor)); resolved != nil {
			p.hint = abstractHint(named, resolved)
		}
	}
	var entries []string
	if text, _ := machine.Options().Property("java.class.path"); t.LoaderName(loader) == "'app'" {
		entries = filepath.SplitList(text)
	} else if p.missingClass() != "" {
		return nil // only that loader knows where it has looked
	}
	path, err := classpath.Open(entries)
	if err != nil {
		return nil // the error that ends the program matters more
	}
	defer func() { _ = path.Close() }() // nothing was written
	return (&explainer{path: path, machine: machine, loader: loader}).explain(p).hints()
}
