package check

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm"
)

// explainer looks for the likely cause of a linkage error. It loads no class.
type explainer struct {
	path    *classpath.Path
	machine *vm.VM
	loader  *vm.Loader
	// listFolders lets it walk the path's folders, which for a program's "." may be a whole home.
	listFolders bool

	bySimpleName, byPackage map[string]classpath.Class
}

func (e *explainer) explain(p problem) *Finding {
	f := &Finding{Error: report.Clone(classfile.JavaName(p.class)), Message: report.Text(p.message)}
	named := e.machine.FindLoaded(e.loader, p.about)
	switch missing := p.missingClass(); {
	case missing != "":
		f.Hint = report.Text(e.missingClassHint(missing))
		return f
	case p.hint != "":
		f.Hint = report.Text(p.hint)
	case named != nil:
		f.Hint = report.Text(e.referenceHint(p, named))
	}
	f.Shadowed = e.shadowing(p, named)
	return f
}

func (e *explainer) referenceHint(p problem, named *vm.Class) string {
	switch module := e.machine.ModuleOfClass(named); {
	case p.class == vm.NoSuchMethodError:
		return methodHint(named, p.member)
	case p.class == vm.NoSuchFieldError:
		return fieldHint(named, p.member)
	case p.class == vm.InstantiationError:
		return shortName(named.Name()) + " is now abstract, the caller was compiled when it was not"
	case p.class == vm.IllegalAccessError && !named.Access.Has(classfile.AccPublic) && strings.HasPrefix(p.message, "failed to access class"):
		return shortName(named.Name()) + " is no longer public"
	case p.class == vm.IllegalAccessError && module.IsNamed() && strings.Contains(p.message, "does not export"):
		return fmt.Sprintf("the package is internal to its module; --add-exports %s/%s=ALL-UNNAMED lets the class path use it",
			module.Name, classfile.JavaName(named.Package()))
	case p.member != member{} && (p.class == vm.IllegalAccessError || p.class == vm.IncompatibleClassChangeError):
		return changedMemberHint(p, named)
	}
	return ""
}

func (e *explainer) missingClassHint(name string) string {
	pkg := methodarea.PackageOf(name)
	if module, ok := e.machine.Image().ModuleOfPackage(pkg); ok {
		if _, exists := e.machine.Image().Find(module, name+".class"); exists {
			return fmt.Sprintf("it is in the JDK's module %s; add --add-modules %[1]s", module)
		}
		if copies := e.path.Copies(name); len(copies) > 0 {
			return fmt.Sprintf("%s has it, but its package belongs to the JDK's module %s, which hides the class path's", copies[0].Entry.Name, module)
		}
		return fmt.Sprintf("its package is in the JDK's module %s, which has no such class in this release", module)
	}
	e.index()
	// A simple name alone is too weak a clue: Logger is everywhere.
	if other, ok := e.bySimpleName[lastTwoParts(name)]; ok && other.Name != name {
		return fmt.Sprintf("%s has %s; the class may have moved", other.Entry.Name, classfile.JavaName(other.Name))
	}
	entry := cmp.Or(e.byPackage[pkg].Entry, e.path.HasFolder(pkg))
	switch {
	case pkg == "":
		return "no entry of the class path has it"
	case entry != nil:
		return fmt.Sprintf("%s has the package %s without this class, so it may be another version", entry.Name, classfile.JavaName(pkg))
	}
	return fmt.Sprintf("no entry of the class path has the package %s", classfile.JavaName(pkg))
}

func lastTwoParts(name string) string { return path.Base(path.Dir(name)) + "/" + path.Base(name) }

func (e *explainer) index() {
	if e.byPackage != nil {
		return
	}
	classes := slices.SortedFunc(e.path.InJars, func(a, b classpath.Class) int { return strings.Compare(a.Name, b.Name) })
	if e.listFolders {
		classes, _ = e.path.All() // a folder that cannot be listed only costs a hint
	}
	e.bySimpleName, e.byPackage = map[string]classpath.Class{}, map[string]classpath.Class{}
	for _, c := range slices.Backward(classes) {
		e.bySimpleName[lastTwoParts(c.Name)], e.byPackage[methodarea.PackageOf(c.Name)] = c, c
	}
}

// shadowing returns a hidden copy that could have linked. For a missing member, that is one that declares it.
func (e *explainer) shadowing(p problem, named *vm.Class) *Shadowing {
	names := append([]string{p.about}, p.involved...)
	if named != nil {
		for super := range supertypes(named) {
			names = append(names, super.Name())
		}
	} else if copies := e.path.Copies(p.about); len(copies) > 0 {
		if file := parse(copies[0]); file != nil {
			names = append(names, file.SuperName())
			for _, index := range file.Interfaces {
				names = append(names, file.Pool.ClassName(index))
			}
		}
	}
	isMissing := p.class == vm.NoSuchMethodError || p.class == vm.NoSuchFieldError
	for _, name := range names {
		used, data, hidden := e.copiesOf(name)
		for _, other := range hidden {
			file := parse(other)
			if file != nil && !bytes.Equal(file.Data, data) && (!isMissing || declares(file, p.member)) {
				return &Shadowing{report.Clone(classfile.JavaName(name)), report.Text(used), report.Text(other.Entry.Name), isMissing}
			}
		}
	}
	return nil
}

// copiesOf returns where a class is loaded from and its file, and the copies that are not loaded.
func (e *explainer) copiesOf(name string) (used string, data []byte, hidden []classpath.Class) {
	copies := e.path.Copies(name)
	if class := e.machine.FindLoaded(e.loader, name); class != nil && e.machine.ModuleOfClass(class).IsNamed() {
		return "the module " + e.machine.ModuleOfClass(class).Name, class.File(), copies
	}
	if len(copies) < 2 {
		return "", nil, nil
	}
	data, _ = copies[0].Read() // it has been read before
	return copies[0].Entry.Name, data, copies[1:]
}

func declares(file *classfile.File, m member) bool {
	return slices.ContainsFunc(slices.Concat(file.Fields, file.Methods), func(declared classfile.Member) bool {
		return file.Pool.UTF8(declared.Name) == m.name && file.Pool.UTF8(declared.Descriptor) == m.descriptor
	})
}
