package vmoptions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/gclog"
)

// parseLog takes the forms of -Xlog that switch logging off, that mean -verbose:class, or
// that ask about collections. value is selections:output:decorators:settings.
func (p *parser) parseLog(value, option string) error {
	switch value {
	case "disable":
		p.VM.VerboseClass, p.VM.VerboseGC, p.VM.GCLogs = false, false, nil
		return nil
	case "async":
		return nil
	}
	parts := append(strings.SplitN(value, ":", 4), "", "", "")
	destination := cmp.Or(strings.Trim(strings.TrimPrefix(parts[1], "file="), `"`), "stdout")
	for selection := range strings.SplitSeq(parts[0], ",") {
		tags, level, _ := strings.Cut(selection, "=")
		tags = strings.TrimSuffix(tags, "*")
		on, isStdout := level != "off" && level != "error" && level != "warning", destination == "stdout"
		if isStdout && (tags == "class+load" || tags == "all" && !on) {
			p.VM.VerboseClass = on
		}
		if tags == "gc" || tags == "all" && !on {
			p.VM.VerboseGC = p.VM.VerboseGC && !isStdout
			p.VM.GCLogs = slices.DeleteFunc(p.VM.GCLogs, func(log gclog.Config) bool { return log.Destination == destination })
		}
		switch first, _, _ := strings.Cut(tags, "+"); {
		case !on, isStdout && tags == "class+load":
		case tags == "gc":
			if err := p.addGCLog(destination, parts[2], parts[3], option); err != nil {
				return err
			}
		case !slices.Contains([]string{"gc", "heap", "age", "promotion", "safepoint"}, first): // details of HotSpot's collectors
			return p.lacking(option)
		}
	}
	return nil
}

func (p *parser) addGCLog(destination, decorators, settings, option string) error {
	const mostFiles = 1000
	log := gclog.Config{Destination: destination, FileCount: 5, FileSize: 20 << 20}
	valid := true
	for name := range strings.SplitSeq(cmp.Or(decorators, "uptime,level,tags"), ",") {
		log.Decorators = append(log.Decorators, gclog.Decorator(name))
		valid = valid && (name == "none" || gclog.Decorator(name) != "")
	}
	for setting := range strings.SplitSeq(settings, ",") {
		name, text, _ := strings.Cut(setting, "=")
		switch number, isNumber := bytesOf(text); {
		case name == "filecount" && isNumber && number <= mostFiles:
			log.FileCount = number
		case name == "filesize" && isNumber:
			log.FileSize = number
		case name != "" && name != "foldmultilines":
			valid = false
		}
	}
	switch {
	case !valid:
		return invalid("Invalid -Xlog option '", option, "'")
	case destination == "stdout" && decorators == "":
		p.VM.VerboseGC = true
	default:
		p.VM.GCLogs = append(p.VM.GCLogs, log)
	}
	return nil
}
