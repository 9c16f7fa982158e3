package launcher

import (
	"iter"
	"slices"
	"strings"
)

// tool is one of the JDK's commands that is written in Java.
type tool struct {
	name, main string
	allModules bool // it loads plug-ins or user code, which may need any module
	wildcards  bool // the launcher expands its class path
	copiesJDK  bool // it copies files from java.home, and checks that they are the JDK's own
}

// Left out are the tools that attach to HotSpot processes or need a display.
var tools = [...]tool{
	{name: "jar", main: "jdk.jartool/sun.tools.jar.Main"},
	{name: "jarsigner", main: "jdk.jartool/sun.security.tools.jarsigner.Main"},
	{name: "javac", main: "jdk.compiler/com.sun.tools.javac.Main", allModules: true, wildcards: true},
	{name: "javadoc", main: "jdk.javadoc/jdk.javadoc.internal.tool.Main", allModules: true, wildcards: true},
	{name: "javap", main: "jdk.jdeps/com.sun.tools.javap.Main", wildcards: true},
	{name: "jdeprscan", main: "jdk.jdeps/com.sun.tools.jdeprscan.Main", wildcards: true},
	{name: "jdeps", main: "jdk.jdeps/com.sun.tools.jdeps.Main", wildcards: true},
	{name: "jfr", main: "jdk.jfr/jdk.jfr.internal.tool.Main"},
	{name: "jimage", main: "jdk.jlink/jdk.tools.jimage.Main"},
	{name: "jlink", main: "jdk.jlink/jdk.tools.jlink.internal.Main", allModules: true, copiesJDK: true},
	{name: "jmod", main: "jdk.jlink/jdk.tools.jmod.Main"},
	{name: "jnativescan", main: "jdk.jdeps/com.sun.tools.jnativescan.Main", wildcards: true},
	{name: "jpackage", main: "jdk.jpackage/jdk.jpackage.main.Main", copiesJDK: true},
	{name: "jrunscript", main: "java.scripting/com.sun.tools.script.shell.Main", allModules: true},
	{name: "jshell", main: "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", wildcards: true},
	{name: "jwebserver", main: "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer"},
	{name: "keytool", main: "java.base/sun.security.tools.keytool.Main"},
	{name: "rmiregistry", main: "java.rmi/sun.rmi.registry.RegistryImpl"},
	{name: "serialver", main: "jdk.compiler/sun.tools.serialver.SerialVer", wildcards: true},
}

// Tools yields the name of each command other than java that [Parse] knows,
// and the module that it needs.
func Tools() iter.Seq2[string, string] {
	return func(yield func(name, module string) bool) {
		for _, tool := range tools {
			if module, _, _ := strings.Cut(tool.main, "/"); !yield(tool.name, module) {
				return
			}
		}
	}
}

// IsTool reports whether name is one of the [Tools].
func IsTool(name string) bool { return toolIndex(name) >= 0 }

func toolIndex(name string) int {
	return slices.IndexFunc(tools[:], func(t tool) bool { return t.name == name })
}

// prepareTool turns a tool's arguments into java's. Those that start with -J
// are options for java, wherever they stand.
func (p *parser) prepareTool(name string, arguments []string) ([]string, error) {
	index := toolIndex(name)
	if index < 0 {
		return nil, usageError("%s is not one of the JDK's tools that Cortado runs", name)
	}
	tool := tools[index]
	if path, ok := p.env.LookupEnv("CLASSPATH"); ok {
		p.Options = append(p.Options, "-Denv.class.path="+ExpandClassPath(path))
	}
	var options, own []string
	if tool.allModules {
		options = append(options, "--add-modules=ALL-DEFAULT")
	}
	p.OriginalJDK = tool.copiesJDK
	if name == "jshell" && !slices.ContainsFunc(arguments, choosesExecution) {
		own = append(own, "--execution=local") // its default needs a debugger in a second JVM
	}
	previous := ""
	for _, argument := range arguments {
		if argument == "-J" {
			return nil, usageError("The -J option should not be followed by a space.")
		} else if option, ok := strings.CutPrefix(argument, "-J"); ok {
			options = append(options, option)
			continue
		}
		if tool.wildcards {
			argument = expandIfClassPath(previous, argument)
		}
		own, previous = append(own, argument), argument
	}
	return slices.Concat(options, []string{"--module", tool.main}, own), nil
}

func choosesExecution(argument string) bool {
	return strings.HasPrefix(argument, "--execution") || strings.HasPrefix(argument, "-execution")
}

func expandIfClassPath(previous, argument string) string {
	const joined = "--class-path="
	if isClassPathOption(previous) {
		return ExpandClassPath(argument)
	} else if path, ok := strings.CutPrefix(argument, joined); ok {
		return joined + ExpandClassPath(path)
	}
	return argument
}
