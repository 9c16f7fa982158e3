package pack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/agentjar"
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

// take adds a jar or a folder, and returns its path in the command.
func (p *program) take(input string) string {
	if !slices.Contains(p.inputs, input) {
		p.inputs = append(p.inputs, input)
	}
	return unpack.ProgramPlace + p.entry(slices.Index(p.inputs, input))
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
	var classPath, agents []string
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
			jar := strings.TrimPrefix(name, "-javaagent:")
			if err := p.takeAgent(jar, agentjar.CommandLine, r); err != nil {
				return nil, err
			}
			agents = append(agents, jar)
			p.arguments = append(p.arguments, "-javaagent:"+p.take(jar)+option[len(name):])
		case strings.HasPrefix(option, "-Xbootclasspath/a:"):
			p.arguments = append(p.arguments, "-Xbootclasspath/a:"+p.takeAll(strings.TrimPrefix(option, "-Xbootclasspath/a:")))
		default:
			p.arguments = append(p.arguments, option)
		}
	}
	// An agent joins the class path at its end, with the jars that its manifest names.
	entries, err := closure(slices.Concat(classPath, agents))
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
		if entries[0].Manifest["launcher-agent-class"] != "" {
			if err := p.takeAgent(entries[0].Name, agentjar.ExecutableJar, r); err != nil {
				return nil, err
			}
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

// takeAgent adds what an agent puts on the boot class path. Like java, it passes over what is not there.
func (p *program) takeAgent(jar string, start agentjar.Start, r *Request) error {
	agent, err := agentjar.ReadJar(jar, start)
	r.Add = append(r.Add, "java.instrument")
	for _, entry := range agent.BootClassPath {
		if _, err := os.Stat(entry); err == nil {
			p.arguments = append(p.arguments, "-Xbootclasspath/a:"+p.take(entry))
		}
	}
	return err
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
