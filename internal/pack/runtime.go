package pack

import (
	"cmp"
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
	C         CUse
	// Progress is told the present step, and how much of it is done.
	Progress func(step string, percent int)
}

// CUse says whether a program is to be able to load native libraries, for which it needs glibc.
type CUse uint8

// The choices.
const (
	CIfNamed CUse = iota
	WithC
	WithoutC
)

// Result describes what was written.
type Result struct {
	Modules []string
	// WhyLibc is the reason that a bundle needs glibc, or empty if it does not.
	WhyLibc string
	// CannotDraw says that the program may draw, and lacks the native libraries for it.
	CannotDraw bool
}

// Runtime writes the runtime zip for a class path.
func Runtime(r Request, classPath []string) (Result, error) {
	entries, err := closure(classPath)
	if err != nil {
		return Result{}, err
	}
	var inputs []string
	for _, entry := range entries {
		inputs = append(inputs, entry.Name)
	}
	rt, err := r.plan(inputs)
	if err != nil {
		return Result{}, err
	}
	err = replaceFile(r.Output, 0o666, inputs, func(w io.Writer) error {
		a := newArchive(w)
		return cmp.Or(rt.addTo(a), a.Close())
	})
	return rt.result(), errors.Join(err, rt.image.Close())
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

// selection is what a program needs of a JDK.
type selection struct {
	Request
	scanner
	image   *jimage.Image
	chosen  map[string]bool
	modules []string
}

// plan reads some jars and folders. The caller closes the result's image.
func (r Request) plan(program []string) (*selection, error) {
	image, err := jimage.Open(r.JDK.Modules())
	if err != nil {
		return nil, err
	}
	rt := &selection{Request: r, image: image, scanner: scanner{named: map[string]bool{}}}
	rt.library, err = readLibrary(image)
	for i := 0; i < len(program) && err == nil; i++ {
		r.Progress("Reading the program", 100*i/len(program))
		err = rt.scanPath(program[i])
	}
	if err == nil {
		rt.chosen, err = rt.library.resolve(rt.named, r.Add, r.Omit)
	}
	if err != nil {
		return nil, errors.Join(err, image.Close())
	}
	rt.modules = slices.Sorted(maps.Keys(rt.chosen))
	// Drawing does not count. Many programs have a little that they seldom use, and the error says what to do.
	rt.callsC = r.C == WithC || r.C == CIfNamed && rt.callsC
	return rt, nil
}

func (r *selection) result() Result {
	return Result{Modules: r.modules, CannotDraw: r.draws && !r.callsC && r.chosen["java.desktop"]}
}

func (r *selection) addTo(a archive) error {
	return cmp.Or( // after one failure the archive gives the same again
		a.addBytes(unpack.FormatEntry, fmt.Appendln(nil, unpack.Format)),
		a.addBytes(unpack.LeftOutEntry, r.library.leftOut(r.chosen)),
		r.addRelease(a),
		r.addData(a),
		a.addImage(r.writeImage))
}

func (r *selection) addRelease(a archive) error {
	release, err := os.ReadFile(filepath.Join(r.JDK.Home, "release"))
	if err != nil {
		return err
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(release)), "\n"), func(line string) bool { return strings.HasPrefix(line, "MODULES=") })
	return a.addBytes("release", fmt.Appendf(nil, "%s\nMODULES=%q\n", strings.Join(lines, "\n"), strings.Join(r.modules, " ")))
}

// addData adds the files beside the module image that the class library reads, and the licences.
func (r *selection) addData(a archive) error {
	roots := []string{"NOTICE", "conf", "lib/security", "lib/tzdb.dat", "lib/tzmappings"}
	if r.chosen["java.desktop"] {
		roots = append(roots, "lib/psfontj2d.properties", "lib/psfont.properties.ja")
	}
	if r.callsC && r.chosen["java.desktop"] {
		for _, name := range strings.Fields("awt awt_headless awt_xawt fontmanager freetype java javajpeg lcms mlib_image") {
			roots = append(roots, "lib/lib"+name+".so")
		}
	}
	if slices.Contains(r.Add, "jdk.compiler") {
		roots = append(roots, "lib/ct.sym") // 10 MB that only javac --release reads
	}
	for _, module := range r.modules {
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

func (r *selection) writeImage(w io.Writer) error {
	meter := &meter{w: w, report: func(percent int) { r.Progress(fmt.Sprintf("Packing %d modules", len(r.modules)), percent) }}
	return r.image.WriteSubset(meter, func(module string) bool { return r.chosen[module] }, func(resource jimage.Resource) (bool, []byte) {
		meter.total += resource.Size()
		name := resource.Name()
		if name == moduleMap+".class" {
			return true, emptyModuleMap()
		}
		return !strings.HasPrefix(name, moduleTables), nil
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
