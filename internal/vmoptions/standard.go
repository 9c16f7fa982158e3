package vmoptions

import (
	"path/filepath"
	"strings"

	"github.com/cortadovm/cortado/internal/vm"
)

func (p *parser) parse(option string) error {
	switch {
	case strings.HasPrefix(option, "-D"):
		p.define(option[len("-D"):])
		return nil
	case strings.HasPrefix(option, "--"):
		return p.parseLong(option)
	case strings.HasPrefix(option, "-XX:"):
		return p.parseFlag(option[len("-XX:"):])
	case len(option) >= 4:
		if handled, err := p.parseSize(option[:4], option[4:], option); handled {
			return err
		}
	}
	name, value, hasValue := strings.Cut(option, ":")
	switch name {
	case "-ea", "-enableassertions", "-da", "-disableassertions":
		if enable := name[1] == 'e'; value == "" {
			p.VM.UserAssertions = enable
		} else {
			p.VM.Assertions = append(p.VM.Assertions, vm.Assertion{Name: value, Enable: enable})
		}
		return nil
	case "-verbose":
		return p.parseVerbose(value, option)
	case "-Xlog":
		return p.parseLog(value, option)
	case "-Xloggc":
		return p.parseLog("gc:"+value, option)
	case "-Xverify":
		return p.parseVerify(value, option)
	case "-Xcortado":
		return p.parseDiagnostic(value)
	case "-Xbootclasspath/a":
		p.appendBootClassPath(filepath.SplitList(value))
		return nil
	case "-javaagent":
		return p.parseAgent(value)
	case "-Xbootclasspath", "-Xbootclasspath/p":
		return invalid(name, " is no longer a supported option.")
	case "-agentlib", "-agentpath":
		return unsupported(option)
	}
	if hasValue && strings.HasPrefix(name, "-Xrun") {
		return unsupported(option)
	}
	switch option {
	case "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions":
		p.VM.SystemAssertions = option[1] == 'e'
	case "-Xrs":
		p.NoSignals = true
	case "-Xint", "-Xmixed", "-Xcomp":
		p.VM.Optimiser.Off = option == "-Xint"
	case "-Xdebug":
		p.warn("Option -Xdebug was deprecated in JDK 22 and will likely be removed in a future release.")
	case "-Xbatch", "-Xnoclassgc", "-Xcheck:jni", "-Xshare:auto", "-Xshare:on", "-Xshare:off":
	case "-Xshare:dump", "-Xinternalversion":
		return unsupported(option)
	default:
		return p.unrecognised("Unrecognized option: ", option)
	}
	return nil
}

func (p *parser) parseLong(option string) error {
	name, value, hasValue := strings.Cut(option, "=")
	if hasValue {
		if handled, err := p.parseModuleOption(name, value); handled {
			return err
		}
	}
	switch {
	case name == "--cpuprofile" && value != "":
		p.VM.Reports.CPUProfile = value
	case name == "--memprofile" && value != "":
		p.VM.Reports.MemoryProfile = value
	case option == "--histogram":
		p.VM.Reports.Histogram = true
	case option == "--enable-preview":
		p.VM.Preview = true
	case option == "--finalization=enabled", option == "--finalization=disabled":
		p.VM.DisableFinalization = value == "disabled"
	case name == "--finalization" && hasValue:
		return invalid("Invalid finalization value '", value, "', must be 'disabled' or 'enabled'.")
	case name == "--sun-misc-unsafe-memory-access" && hasValue:
		if value != "allow" && value != "warn" && value != "debug" && value != "deny" {
			return invalid("Value specified to ", name, " not recognized: '", value, "'")
		}
		p.setProperty("sun.misc.unsafe.memory.access", value)
	case name == "--illegal-access" && hasValue:
		p.warn("Ignoring option " + option + "; support was removed in 17.0")
	default:
		return p.unrecognised("Unrecognized option: ", option)
	}
	return nil
}

func (p *parser) parseVerbose(subject, option string) error {
	switch subject {
	case "", "class":
		p.VM.VerboseClass = true
	case "gc":
		p.VM.VerboseGC = true
	case "module", "jni":
		return p.lacking(option)
	}
	return nil
}

func (p *parser) parseVerify(mode, option string) error {
	switch mode {
	case "", "all":
		p.VM.Verify = vm.VerifyAll
	case "remote":
		p.VM.Verify = vm.VerifyRemote
	case "none":
		p.VM.Verify = vm.VerifyNone
		p.warn("Options -Xverify:none and -noverify were deprecated in JDK 13 and will likely be removed in a future release.")
	default:
		return p.unrecognised("Unrecognized verification option: ", option)
	}
	return nil
}
