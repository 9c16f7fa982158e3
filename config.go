package cortado

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/cache"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/inspect"
	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/natives"
	"github.com/cortadovm/cortado/internal/unpack"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/internal/vmoptions"
)

// Config describes a VM. The zero Config works.
type Config struct {
	// JDK is the folder of the JDK or JRE 25 whose class library to run on. By
	// default it is CORTADO_JDK, or else the first found in JAVA_HOME, on PATH
	// and in the usual install folders.
	JDK string
	// Runtime is a zip from `cortado runtime`, usually embedded with go:embed.
	// It takes the place of a JDK, so that none need be installed.
	Runtime []byte
	// ClassPath lists jars and folders of classes; folder/* stands for the jars
	// in a folder. If it and ClassFS are empty, Java looks in the working directory.
	ClassPath []string
	// ClassFS, such as an embed.FS, follows ClassPath. Its root is a folder of
	// classes and resources, and then come all the jars in it, in lexical order.
	ClassFS fs.FS
	// Properties are system properties.
	Properties map[string]string
	// MaxHeap is in bytes. The default is a quarter of the machine's or the container's memory.
	MaxHeap int64
	// Options are JVM options such as -ea or --add-opens=java.base/java.lang=ALL-UNNAMED,
	// each with its value in one string. They override the fields above.
	Options []string

	// The standard streams. Those left nil are the process's own.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Env is the environment, as NAME=value. If it is nil, the VM has the process's.
	Env []string

	// OwnsProcess makes the VM behave as the whole process: it handles signals,
	// closing System.out closes the real stream, and its end ends the process.
	OwnsProcess bool
}

// options returns the JVM options that the configuration stands for.
func (c *Config) options() ([]string, error) {
	var options []string
	for _, entry := range c.ClassPath {
		if strings.Contains(entry, ":") {
			return nil, fmt.Errorf("class path entry %q has a colon, which Java takes for a separator", entry)
		}
	}
	if len(c.ClassPath) > 0 {
		options = append(options, "-Djava.class.path="+launcher.ExpandClassPath(strings.Join(c.ClassPath, ":")))
	}
	for _, key := range slices.Sorted(maps.Keys(c.Properties)) {
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("property name %q has an equals sign", key)
		}
		options = append(options, "-D"+key+"="+c.Properties[key])
	}
	if c.MaxHeap != 0 {
		options = append(options, "-Xmx"+strconv.FormatInt(c.MaxHeap, 10))
	}
	return append(options, c.Options...), nil
}

func (c *Config) stdout() io.Writer { return writerOr(c.Stdout, os.Stdout) }
func (c *Config) stderr() io.Writer { return writerOr(c.Stderr, os.Stderr) }

func writerOr(given, fallback io.Writer) io.Writer {
	if given == nil {
		return fallback
	}
	return given
}

func (c *Config) lookupEnv(name string) (string, bool) {
	if c.Env == nil {
		return os.LookupEnv(name)
	}
	for _, entry := range slices.Backward(c.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// newMachine makes a VM that has not booted. The options in more come last.
func (c *Config) newMachine(more []string, tools ...inspect.Tool) (*vm.VM, error) {
	// The host owns what keeps the unpacked folders, and the VM will own the host.
	system := host.New(host.Config{Env: c.Env, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, OwnsProcess: c.OwnsProcess})
	config, err := c.unpacked(system)
	var options *vm.Options
	if err == nil {
		options, err = config.machineOptions(system, more)
	}
	if err != nil {
		_ = system.Close() // it has only read
		return nil, err
	}
	inspect.ArrangeReports(options)
	for _, tool := range tools {
		if tool.Configure != nil {
			tool.Configure(options)
		}
	}
	return vm.New(*options)
}

// cacheVariable lets the VM's environment choose the cache, and otherwise the process's.
func (c *Config) cacheVariable(name string) string {
	if value, ok := c.lookupEnv(name); ok {
		return value
	}
	return os.Getenv(name)
}

// unpacked returns the configuration with folders in place of Runtime and ClassFS.
func (c Config) unpacked(system *host.Host) (Config, error) {
	if c.Runtime != nil {
		if c.JDK != "" {
			return c, errors.New("the Config has both a JDK and a Runtime")
		}
		folder, err := unpack.Runtime(cache.Folder(c.cacheVariable), c.Runtime)
		if err != nil {
			return c, err
		}
		system.Adopt(folder.Lock, host.File)
		c.JDK = folder.Path
	}
	if c.ClassFS != nil {
		folder, classPath, err := unpack.ClassFS(cache.Folder(c.cacheVariable), c.ClassFS)
		if err != nil {
			return c, err
		}
		system.Adopt(folder.Lock, host.File)
		c.ClassPath = slices.Concat(c.ClassPath, classPath)
	}
	return c, nil
}

func (c *Config) machineOptions(system *host.Host, more []string) (*vm.Options, error) {
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	settings, err := vmoptions.Parse(append(options, more...))
	if err != nil {
		return nil, err
	}
	for _, warning := range settings.Warnings {
		_, _ = fmt.Fprintln(c.stderr(), "Cortado VM warning:", warning)
	}
	library, err := jdk.Find(c.JDK)
	if err != nil {
		return nil, err
	}
	settings.VM.JDKHome, settings.VM.Natives = library.Home, natives.Lookup
	settings.VM.Host, settings.VM.ExplainAbsence = system, unpack.ExplainAbsence(library.Home)
	if c.OwnsProcess {
		settings.VM.Exit, settings.VM.HandleSignals = os.Exit, !settings.NoSignals
	}
	if err := settings.UseCache(c.cacheVariable); err != nil {
		return nil, err
	}
	return &settings.VM, nil
}
