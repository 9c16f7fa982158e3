package launcher

import "strings"

// missingValue returns what an option requires, or "" if it takes no value.
func missingValue(option string) string {
	switch option {
	case "-cp", "-classpath", "--class-path":
		return "class path specification"
	case "-p", "--module-path", "--upgrade-module-path":
		return "module path specification"
	case "--add-modules", "--enable-native-access", "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module":
		return "modules to be specified"
	case "-m", "--module", "-d", "--describe-module":
		return "module name"
	case "--source":
		return "source version"
	case "--cpuprofile", "--memprofile":
		return "a file to write"
	case "--jdk":
		return "the folder of a JDK"
	}
	return ""
}

func isClassPathOption(option string) bool {
	return option == "-cp" || option == "-classpath" || option == "--class-path"
}

func selectsModule(option string) bool { return option == "-m" || option == "--module" }

// parseOption handles one option, and returns the arguments after it and its value.
func (p *parser) parseOption(option string, rest []string) ([]string, error) {
	name, value, joined := option, "", false
	if strings.HasPrefix(option, "--") {
		name, value, joined = strings.Cut(option, "=")
	}
	wanted := missingValue(name)
	if wanted == "" {
		return rest, p.parseSwitch(option, len(rest) == 0)
	}
	hasValue := joined
	if !joined && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
		value, rest, hasValue = rest[0], rest[1:], true
	}
	isClassPath := isClassPathOption(name)
	if !hasValue || value == "" && !isClassPath {
		return nil, usageError("%s requires %s", option, wanted)
	}
	switch {
	case isClassPath:
		p.setClassPath(value)
	case selectsModule(name):
		if p.Mode == Source {
			return nil, usageError("Option %s is not allowed with --source", option)
		}
		p.Mode, p.Main = Module, value
	case name == "-d" || name == "--describe-module":
		p.Query, p.Described = DescribeModule, value
	case name == "--source":
		p.Mode = Source
		p.Options = append(p.Options, "-Djdk.internal.javac.source="+value)
	case name == "--jdk":
		p.JDK = value
	case name == "-p":
		p.Options = append(p.Options, "--module-path="+value)
	default:
		p.Options = append(p.Options, name+"="+value)
	}
	return rest, nil
}

// finish answers a query and disregards the rest of the command line.
func (p *parser) finish(query Query, option string) {
	p.Query, p.finished = query, true
	p.ToStdout = strings.HasPrefix(option, "--")
}

func (p *parser) parseSwitch(option string, isLast bool) error {
	switch option {
	case "-jar":
		if isLast {
			p.env.note("Error: -jar requires jar file specification")
			p.finish(Help, option)
			p.Failed = true
		} else if p.Mode == Source {
			return usageError("Option -jar is not allowed with --source")
		}
		p.Mode = Jar
	case "-h", "-help", "-?", "--help":
		p.finish(Help, option)
	case "-X", "--help-extra":
		p.finish(ExtraHelp, option)
	case "-version", "--version":
		p.finish(Version, option)
	case "-fullversion", "--full-version":
		p.finish(FullVersion, option)
	case "-showversion", "--show-version":
		p.ShowVersion, p.ToStdout = true, option == "--show-version"
	case "--dry-run":
		p.DryRun = true
	case "--list-modules":
		p.Query = ListModules
	case "--show-resolved-modules":
		p.Query = ResolvedModules
	case "--validate-modules":
		p.Query = ValidateModules
		p.Options = append(p.Options, "-Djdk.module.validation=true")
	case "--show-module-resolution":
		p.Options = append(p.Options, "-Djdk.module.showModuleResolution=true")
	case "-Xdiag":
		p.Options = append(p.Options, "-Dsun.java.launcher.diag=true")
	case "-noverify":
		p.Options = append(p.Options, "-Xverify:none")
	case "-server", "-client", "--disable-@files":
	default:
		p.passOn(option)
	}
	return nil
}

// passOn gives the VM an option that is not the launcher's, in its present spelling.
func (p *parser) passOn(option string) {
	switch name, _, _ := strings.Cut(option, ":"); name {
	case "-XshowSettings":
		p.ShowSettings = option
		return
	case "-splash":
		return // as java does where there is no display
	}
	p.hasClassPath = p.hasClassPath || strings.HasPrefix(option, "-Djava.class.path=")
	if old, present := respelt(option); old != "" {
		p.env.note("Warning: %s option is deprecated and may be removed in a future release.", old)
		if option = present; option == "" {
			return
		}
	}
	p.Options = append(p.Options, option)
}

// respelt returns the name of a deprecated option, and what replaces it.
func respelt(option string) (old, present string) {
	switch option {
	case "-verbosegc":
		return option, "-verbose:gc"
	case "-noclassgc":
		return option, "-Xnoclassgc"
	case "-verify":
		return option, "-Xverify:all"
	case "-verifyremote":
		return option, "-Xverify:remote"
	case "-debug":
		return option, ""
	}
	if prefix := option[:min(3, len(option))]; prefix == "-ss" || prefix == "-ms" || prefix == "-mx" {
		return prefix, "-X" + option[1:]
	}
	return "", ""
}
