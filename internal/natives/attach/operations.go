package attach

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cortadovm/cortado/internal/agentjar"
	"github.com/cortadovm/cortado/internal/natives/threaddump"
	"github.com/cortadovm/cortado/internal/vm"
)

func (r request) answer(machine *vm.VM) (string, error) {
	var operation func(*vm.Thread) (string, error)
	switch r.operation {
	case "load":
		operation = r.load
	case "properties":
		operation = func(t *vm.Thread) (string, error) { return properties(t, "serializePropertiesToByteArray") }
	case "agentProperties":
		operation = func(t *vm.Thread) (string, error) { return properties(t, "serializeAgentPropertiesToByteArray") }
	case "threaddump":
		operation = func(t *vm.Thread) (string, error) {
			return threaddump.Print(t, strings.Contains(r.arguments[0], "l")), nil
		}
	default:
		return "", fmt.Errorf("Operation %s not recognized!", r.operation) //nolint:staticcheck // HotSpot's words
	}
	t, err := machine.Attach("Attach Listener", true)
	if err != nil {
		return "", err
	}
	defer t.Detach(nil)
	text, err := operation(t)
	return text, t.Describe(err)
}

func properties(t *vm.Thread, serialise string) (string, error) {
	text, err := t.CallStatic("jdk/internal/vm/VMSupport", serialise, "()[B")
	if err != nil {
		return "", err
	}
	return string(vm.Elements[byte](t, text.Ref())), nil
}

// What tools make of an agent's start.
const (
	started     = "return code: 0\n"
	badJar      = "return code: 100\n"
	startFailed = "return code: 102\n"
)

func (r request) load(t *vm.Thread) (string, error) {
	machine := t.VM()
	if library := r.arguments[0]; library != "instrument" {
		return "", fmt.Errorf("%s is a native agent, which Cortado does not support", library)
	}
	if machine.Options().DynamicAgents == vm.RefuseDynamicAgents {
		return "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n", nil
	}
	var agent agentjar.Agent
	var err error
	if t.Blocking(func() { agent, err = agentjar.Read(r.arguments[2], agentjar.Attached) }); err != nil {
		machine.Printf(2, "%s\n", threaddump.Printable(err.Error()))
		return badJar, nil
	}
	module, err := t.NewString("java.instrument")
	if err == nil {
		_, err = t.CallStatic("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;", vm.Object(module))
	}
	if err != nil {
		return "", err
	}
	if err := t.StartAgent(agent); errors.Is(err, vm.ErrHalted) {
		return "", err
	} else if err != nil {
		return startFailed, nil
	}
	return started, nil
}
