package launcher

import (
	"strings"

	"github.com/cortadovm/cortado/internal/vmoptions"
)

const launcherVariable = "JDK_JAVA_OPTIONS"

// expander replaces @files by their contents, as far as the main class: what
// follows that belongs to the program.
type expander struct {
	arguments   []string
	reachedMain bool
	wantsValue  bool
	disabled    bool
}

func (e *expander) add(argument string) error {
	switch {
	case e.reachedMain || e.disabled || len(argument) < 2 || argument[0] != '@':
		e.keep(argument)
	case argument[1] == '@':
		e.keep(argument[1:])
	default:
		inFile, err := readArgumentFile(argument[1:])
		if err != nil {
			return err
		}
		for _, argument := range inFile {
			e.keep(argument)
		}
	}
	return nil
}

func (e *expander) keep(argument string) {
	e.arguments = append(e.arguments, argument)
	isValue := e.wantsValue
	e.wantsValue = false
	switch {
	case e.reachedMain:
	case !strings.HasPrefix(argument, "-"):
		e.reachedMain = !isValue
	case strings.HasPrefix(argument, "--module="):
		e.reachedMain = true
	case argument == "--disable-@files":
		e.disabled = true
	default:
		e.wantsValue = missingValue(argument) != "" && !selectsModule(argument)
	}
}

// addVariable adds the options in JDK_JAVA_OPTIONS, which may not decide what is run.
func (e *expander) addVariable(text string) error {
	options, ok := vmoptions.Split(text)
	if !ok {
		return usageError("Unmatched quote in environment variable %s", launcherVariable)
	}
	for _, option := range options {
		first := len(e.arguments)
		if err := e.add(option); err != nil {
			return err
		}
		for _, added := range e.arguments[first:] {
			if !endsOptions(added) {
				continue
			}
			if added != option {
				return usageError("Option %s in %s is not allowed in environment variable %s", added, option, launcherVariable)
			}
			return usageError("Option %s is not allowed in environment variable %s", added, launcherVariable)
		}
		if e.reachedMain {
			return usageError("Cannot specify main class in environment variable %s", launcherVariable)
		}
	}
	return nil
}

func endsOptions(option string) bool {
	switch option {
	case "-jar", "--dry-run", "-h", "-help", "--help", "-?", "-X", "--help-extra", "-version", "--version", "-fullversion", "--full-version":
		return true
	}
	return selectsModule(option) || strings.HasPrefix(option, "--module=")
}
