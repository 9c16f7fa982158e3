package vmoptions

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/cortadovm/cortado/internal/vm"
)

// Together with the flags that this file acts on, these list all of HotSpot's,
// so that a misspelt flag is still an error.
var (
	//go:embed ignored.txt
	ignoredFlags string
	//go:embed refused.txt
	refusedFlags string
)

func listed(list, entry string) bool { return strings.Contains(list, "\n"+entry+"\n") }

// switchOf reports whether option is -XX:+name or -XX:-name, and which.
func switchOf(option, name string) (on, ok bool) {
	flag, isFlag := strings.CutPrefix(option, "-XX:")
	if !isFlag || len(flag) != len(name)+1 || flag[1:] != name {
		return false, false
	}
	return flag[0] == '+', flag[0] == '+' || flag[0] == '-'
}

// parseFlag handles the text after -XX:.
func (p *parser) parseFlag(flag string) error {
	sign := ""
	if flag != "" && (flag[0] == '+' || flag[0] == '-') {
		sign = flag[:1]
	}
	body := flag[len(sign):]
	name, value, hasValue := strings.Cut(body, "=")
	if name == "StartFlightRecording" || strings.HasPrefix(name, "StartFlightRecording:") {
		return p.lacking("-XX:" + flag)
	}
	set := p.switchSetter(name)
	isSwitch := set != nil || listed(ignoredFlags, "+"+name) || listed(refusedFlags, "+"+name) || listed(refusedFlags, "-"+name)
	assign := p.valueSetter(name)
	isValued := assign != nil || listed(ignoredFlags, name+"=") || listed(refusedFlags, name+"=")
	switch {
	case !isSwitch && !isValued:
		return p.unrecognised("Unrecognized VM option '", body, "'")
	case isSwitch && sign == "":
		return invalid("Missing +/- setting for VM option '", body, "'")
	case isValued && sign != "":
		return invalid("Unexpected +/- setting in VM option '", body, "'")
	case hasValue != isValued:
		return improper(body)
	case set != nil:
		set(sign == "+")
	case assign != nil:
		return assign(value, body)
	case listed(refusedFlags, flag) || listed(refusedFlags, name+"="):
		return p.lacking("-XX:" + flag)
	}
	return nil
}

func improper(flag string) error { return invalid("Improperly specified VM option '", flag, "'") }

// switchSetter returns how to act on a switch, or nil.
func (p *parser) switchSetter(name string) func(on bool) {
	switch name {
	case "ExitOnOutOfMemoryError":
		return func(on bool) { p.VM.ExitOnOutOfMemory = on }
	case "HeapDumpOnOutOfMemoryError":
		return func(on bool) { p.VM.Reports.HeapDumpOnOutOfMemory = on }
	case "PrintClassHistogram":
		return func(on bool) { p.VM.Reports.HistogramOnQuit = on }
	case "DisableExplicitGC":
		return func(on bool) { p.VM.DisableExplicitGC = on }
	case "PrintGC", "PrintGCDetails":
		return func(on bool) { p.VM.VerboseGC = on }
	case "DisableAttachMechanism":
		return func(on bool) { p.VM.DisableAttach = on }
	case "EnableDynamicAgentLoading":
		return p.allowDynamicAgents
	case "PrintWarnings":
		return func(on bool) { p.quiet = !on }
	case "ReduceSignalUsage":
		return func(on bool) { p.NoSignals = on }
	case "IgnoreUnrecognizedVMOptions":
		return func(bool) {} // read before all others
	}
	return nil
}

// valueSetter returns how to act on a flag with a value, or nil.
func (p *parser) valueSetter(name string) func(value, flag string) error {
	switch name {
	case "MaxHeapSize":
		return func(value, flag string) error {
			_, err := p.parseSize("-Xmx", value, "-XX:"+flag)
			return err
		}
	case "InitialHeapSize", "MinHeapSize":
		return sizeSetter(func(size uint64) { p.VM.Heap.Initial = max(size, p.VM.Heap.Initial) })
	case "MaxMetaspaceSize":
		return sizeSetter(func(size uint64) { p.VM.MaxMetaspace = size })
	case "HeapDumpPath":
		return func(value, _ string) error {
			p.VM.Reports.HeapDumpPath = value
			return nil
		}
	case "MaxRAM":
		return sizeSetter(func(size uint64) { p.ram = size })
	case "MaxDirectMemorySize":
		return sizeSetter(func(size uint64) { p.maxDirectMemory = strconv.FormatUint(size, 10) })
	case "ThreadStackSize":
		return func(value, flag string) error {
			kilobytes, ok := bytesOf(value)
			if !ok || kilobytes > largestStack>>10 {
				return improper(flag)
			}
			return p.setStackSize(kilobytes<<10, "-XX:"+flag)
		}
	case "ActiveProcessorCount":
		return func(value, flag string) error {
			count, err := strconv.ParseInt(value, 10, 32)
			if err != nil {
				return improper(flag)
			}
			p.VM.Processors = int(max(count, 0))
			return nil
		}
	case "AutoBoxCacheMax":
		return sizeSetter(func(highest uint64) { p.setProperty(vm.BoxCacheProperty, strconv.FormatUint(highest, 10)) })
	case "MaxRAMPercentage":
		return func(value, flag string) (err error) {
			if p.ramPercentage, err = strconv.ParseFloat(value, 64); err != nil || !(p.ramPercentage >= 0 && p.ramPercentage <= 100) {
				return improper(flag)
			}
			return nil
		}
	}
	return nil
}

func sizeSetter(set func(uint64)) func(value, flag string) error {
	return func(value, flag string) error {
		size, ok := bytesOf(value)
		if !ok {
			return improper(flag)
		}
		set(size)
		return nil
	}
}
