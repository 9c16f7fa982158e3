package pack

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/writer"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/unpack"
)

// Request says what to write.
type Request struct {
	JDK       jdk.JDK
	Output    string
	Add, Omit []string // modules
	// Progress is told the present step, and how much of it is done.
	Progress func(step string, percent int)
}

// Runtime writes the runtime zip for a class path, and returns its modules.
func Runtime(r Request, classPath []string) (modules []string, err error) {
	entries, err := closure(classPath)
	if err != nil {
		return nil, err
	}
	var inputs []string
	for _, entry := range entries {
		inputs = append(inputs, entry.Name)
	}
	err = replaceFile(r.Output, 0o666, inputs, func(w io.Writer) error {
		a := newArchive(w)
		if modules, err = r.addRuntime(a, inputs); err != nil {
			return err
		}
		return a.Close()
	})
	return modules, err
}

// closure returns the entries of a class path and those that their manifests add, in the order of search.
func closure(classPath []string) ([]*classpath.Entry, error) {
	opened, err := classpath.Open(classPath)
	if err != nil {
		return nil, err
	}
	if err = opened.Close(); len(opened.Absent) > 0 {
		err = errors.New("there is no such file or folder: " + strings.Join(opened.Absent, ", "))
	}
	return opened.Entries(), err
}

// addRuntime adds what some jars and folders need.
func (r Request) addRuntime(a archive, program []string) (modules []string, err error) {
	image, err := jimage.Open(r.JDK.Modules())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, image.Close()) }()
	l, err := readLibrary(image)
	if err != nil {
		return nil, err
	}
	s := scanner{l, map[string]bool{}}
	for i, name := range program {
		r.Progress("Reading the program", 100*i/len(program))
		if err := s.scanPath(name); err != nil {
			return nil, err
		}
	}
	chosen, err := l.resolve(s.named, r.Add, r.Omit)
	if err != nil {
		return nil, err
	}
	modules = slices.Sorted(maps.Keys(chosen))
	return modules, errors.Join(
		a.addBytes(unpack.FormatEntry, fmt.Appendln(nil, unpack.Format)),
		a.addBytes(unpack.LeftOutEntry, l.leftOut(chosen)),
		r.addRelease(a, modules),
		r.addData(a, chosen),
		a.add("lib/modules", zip.Deflate, func(w io.Writer) error { return r.writeImage(w, image, chosen) }))
}

func (r Request) addRelease(a archive, modules []string) error {
	release, err := os.ReadFile(filepath.Join(r.JDK.Home, "release"))
	if err != nil {
		return err
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(release)), "\n"), func(line string) bool { return strings.HasPrefix(line, "MODULES=") })
	return a.addBytes("release", fmt.Appendf(nil, "%s\nMODULES=%q\n", strings.Join(lines, "\n"), strings.Join(modules, " ")))
}

// addData adds the files beside the module image that the class library reads, and the licences.
func (r Request) addData(a archive, chosen map[string]bool) error {
	roots := []string{"NOTICE", "conf", "lib/security", "lib/tzdb.dat", "lib/tzmappings"}
	if chosen["java.desktop"] {
		roots = append(roots, "lib/psfontj2d.properties", "lib/psfont.properties.ja")
	}
	if slices.Contains(r.Add, "jdk.compiler") {
		roots = append(roots, "lib/ct.sym") // 10 MB that only javac --release reads
	}
	for _, module := range slices.Sorted(maps.Keys(chosen)) {
		roots = append(roots, unpack.LicenceFolder+module)
	}
	for _, root := range roots {
		if err := unpack.WalkFiles(os.DirFS(r.JDK.Home), root, func(name string) error {
			if path.Base(name) == "jmxremote.password" {
				return nil // this machine's secret
			}
			return a.addFile(name, filepath.Join(r.JDK.Home, name))
		}); err != nil {
			return err
		}
	}
	return nil
}

// jlink generates these classes to describe the modules that it has linked.
const (
	moduleTables = "jdk/internal/module/SystemModules$"
	moduleMap    = "jdk/internal/module/SystemModulesMap"
)

func (r Request) writeImage(w io.Writer, image *jimage.Image, chosen map[string]bool) error {
	meter := &meter{w: w, report: func(percent int) { r.Progress(fmt.Sprintf("Packing %d modules", len(chosen)), percent) }}
	return image.WriteSubset(meter, func(module string) bool { return chosen[module] }, func(resource jimage.Resource) (bool, []byte) {
		meter.total += resource.Size()
		if name := resource.Name(); name == moduleMap+".class" {
			return true, emptyModuleMap()
		} else {
			return !strings.HasPrefix(name, moduleTables), nil
		}
	})
}

// emptyModuleMap is a class that has no tables, so that the library reads the image's own
// module-info files. The cache keeps what it makes of them.
func emptyModuleMap() []byte {
	w := writer.New(classfile.NewestMajor, moduleMap, "java/lang/Object")
	w.Access = classfile.AccFinal | classfile.AccSuper
	none := []byte{byte(classfile.OpAconstNull), byte(classfile.OpAreturn)}
	noNames := append(binary.BigEndian.AppendUint16([]byte{byte(classfile.OpIconst0), byte(classfile.OpAnewarray)},
		uint16(w.Class("java/lang/String"))), byte(classfile.OpAreturn))
	for _, name := range []string{"allSystemModules", "defaultSystemModules"} {
		w.Method(classfile.AccStatic, name, "()Ljdk/internal/module/SystemModules;", w.CodeAttribute(1, 0, none))
	}
	for _, name := range []string{"moduleNames", "classNames"} {
		w.Method(classfile.AccStatic, name, "()[Ljava/lang/String;", w.CodeAttribute(1, 0, noNames))
	}
	return w.Bytes()
}

// meter reports how much of about a total has been written.
type meter struct {
	w           io.Writer
	done, total int64
	report      func(percent int)
}

func (m *meter) Write(data []byte) (int, error) {
	m.report(int(min(100*m.done/max(m.total, 1), 99)))
	m.done += int64(len(data))
	return m.w.Write(data)
}
