package pack

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/inspect/classpath"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/unpack"
)

// program is a java command, with its files moved into a bundle.
type program struct {
	inputs               []string // the one at i goes into the folder i
	classPath, arguments []string
	// unhooked has the jars whose manifests name others by absolute paths.
	unhooked map[string]bool
}

// Bundle writes the running executable with a java command and all that it needs.
func Bundle(r Request, command *launcher.Command) (Result, error) {
	p, err := relocate(command, &r)
	if err != nil {
		return Result{}, err
	}
	executable, err := os.ReadFile(host.Executable())
	if err != nil {
		return Result{}, fmt.Errorf("read Cortado's own executable: %w", err)
	}
	rt, err := r.plan(p.inputs)
	if err != nil {
		return Result{}, err
	}
	defer rt.image.Close() //nolint:errcheck // it was only read
	result := rt.result()
	if r.C == WithC {
		result.WhyLibc = "--libc asks for that"
	} else if rt.callsC {
		result.WhyLibc = "the program may load native libraries; --libc=no overrides that"
	} else if err := makeStatic(executable); err != nil && r.C == WithoutC {
		return result, fmt.Errorf("leave out the C library: %w", err)
	} else if err != nil {
		result.WhyLibc = err.Error()
	}
	return result, replaceFile(r.Output, 0o777, p.inputs, func(w io.Writer) error {
		if _, err := w.Write(executable); err != nil {
			return err
		}
		a := newArchive(w)
		a.SetOffset(int64(len(executable)))
		err := cmp.Or(rt.addTo(a), p.addTo(a, r.Output))
		if result.WhyLibc == "" {
			err = cmp.Or(err, a.addBytes(unpack.StaticEntry, nil))
		}
		return cmp.Or(err, a.SetComment(unpack.BundleComment), a.Close())
	})
}

// take adds a jar or a folder, and returns its path in the command.
func (p *program) take(input string) string {
	p.inputs = append(p.inputs, input)
	return unpack.ProgramPlace + p.entry(len(p.inputs)-1)
}

// entry keeps an input's name, from which a module may take its own.
func (p *program) entry(i int) string {
	return path.Join(strconv.Itoa(i), strings.Trim(filepath.Base(p.inputs[i]), "./"))
}

func (p *program) takeAll(list string) string {
	paths := filepath.SplitList(list)
	for i, input := range paths {
		paths[i] = p.take(input)
	}
	return strings.Join(paths, ":")
}

// relocate makes the program of a command, and adds to the request what its options ask for.
func relocate(command *launcher.Command, r *Request) (*program, error) {
	if command.Query != launcher.NoQuery || command.Mode == launcher.Source {
		return nil, errors.New("name a compiled program: -jar <jar>, -cp <path> <class> or -p <path> -m <module>")
	}
	p := &program{unhooked: map[string]bool{}}
	var classPath []string
	for _, option := range command.Options {
		switch name, value, _ := strings.Cut(option, "="); {
		case name == "-Djava.class.path":
			classPath = filepath.SplitList(value)
		case name == "-Dsun.java.command" || name == "-Dsun.java.launcher": // the launcher adds them again
		case name == "-Djdk.module.main":
			if strings.HasPrefix(value, "java.") || strings.HasPrefix(value, "jdk.") {
				r.Add = append(r.Add, value)
			}
		case name == "--module-path" || name == "--upgrade-module-path":
			p.arguments = append(p.arguments, name+"="+p.takeAll(value))
		case name == "--patch-module":
			module, list, _ := strings.Cut(value, "=")
			p.arguments = append(p.arguments, name+"="+module+"="+p.takeAll(list))
		case strings.HasPrefix(name, "-javaagent:"):
			r.Add = append(r.Add, "java.instrument")
			p.arguments = append(p.arguments, "-javaagent:"+p.take(strings.TrimPrefix(name, "-javaagent:"))+option[len(name):])
		case strings.HasPrefix(option, "-Xbootclasspath/a:"):
			p.arguments = append(p.arguments, "-Xbootclasspath/a:"+p.takeAll(strings.TrimPrefix(option, "-Xbootclasspath/a:")))
		default:
			p.arguments = append(p.arguments, option)
		}
	}
	entries, err := closure(classPath)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		p.classPath, p.unhooked[entry.Name] = append(p.classPath, p.take(entry.Name)), namesAbsolutePaths(entry)
	}
	switch command.Mode {
	case launcher.Jar:
		if entries[0].Manifest["main-class"] == "" {
			return nil, fmt.Errorf("%s has no Main-Class; use -cp %[1]s and name the class", command.Main)
		}
		p.arguments = append(p.arguments, "-jar", p.classPath[0])
	case launcher.Module:
		p.arguments = append(p.arguments, "-m", command.Main)
	default:
		if err := checkMainClass(classPath, command.Main); err != nil {
			return nil, err
		}
		p.arguments = append(p.arguments, command.Main)
	}
	p.arguments = append(p.arguments, command.Arguments...)
	return p, nil
}

func checkMainClass(classPath []string, class string) error {
	opened, err := classpath.Open(classPath)
	if err != nil {
		return err
	}
	if len(opened.Copies(strings.ReplaceAll(class, ".", "/"))) == 0 {
		err = fmt.Errorf("the class path has no class %s; name a class path with -cp, or a jar with -jar", class)
	}
	return errors.Join(err, opened.Close())
}

func namesAbsolutePaths(jar *classpath.Entry) bool {
	return slices.ContainsFunc(strings.Fields(jar.Manifest["class-path"]), func(reference string) bool {
		return strings.HasPrefix(strings.TrimPrefix(reference, "file:"), "/")
	})
}

func (p *program) addTo(a archive, output string) error {
	for i, input := range p.inputs {
		entry := unpack.ProgramFolder + p.entry(i)
		info, err := os.Stat(input)
		switch {
		case err != nil:
		case info.IsDir():
			err = unpack.WalkFiles(os.DirFS(input), ".", func(name string) error {
				if file := filepath.Join(input, name); !isSameFile(file, output) && !isSameFile(file, partialName(output)) {
					return a.addFile(path.Join(entry, name), file)
				}
				return nil
			})
		case p.unhooked[input]:
			err = a.add(entry, zip.Store, func(w io.Writer) error { return copyWithoutClassPath(w, input) })
		default:
			err = a.addFile(entry, input)
		}
		if err != nil {
			return err
		}
	}
	var command []byte
	for _, word := range append([]string{strings.Join(p.classPath, ":")}, p.arguments...) {
		command = append(strconv.AppendQuote(command, word), '\n')
	}
	return a.addBytes(unpack.CommandEntry, command)
}

// copyWithoutClassPath keeps a jar from preferring the files of the machine that it runs on to
// those in the bundle. A signed jar is copied as it is, since a change would break the signature.
func copyWithoutClassPath(w io.Writer, path string) error {
	jar, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer jar.Close() //nolint:errcheck // it was only read
	isSigned := slices.ContainsFunc(jar.File, func(f *zip.File) bool {
		return strings.HasPrefix(f.Name, "META-INF/") && strings.HasSuffix(f.Name, ".SF")
	})
	copied := newArchive(w)
	for _, member := range jar.File {
		if isSigned || !strings.EqualFold(member.Name, "META-INF/MANIFEST.MF") {
			err = copied.Copy(member)
		} else {
			err = addWithoutClassPath(copied, member)
		}
		if err != nil {
			return err
		}
	}
	return copied.Close()
}

func addWithoutClassPath(jar archive, manifest *zip.File) error {
	source, err := manifest.Open()
	if err != nil {
		return err
	}
	text, err := io.ReadAll(source)
	if err = errors.Join(err, source.Close()); err != nil {
		return err
	}
	var kept []byte
	dropping := false
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, " ") { // which would continue the line before
			dropping = strings.HasPrefix(strings.ToLower(line), "class-path:")
		}
		if !dropping {
			kept = append(kept, line...)
		}
	}
	return jar.addBytes(manifest.Name, kept)
}
