package vm

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/agentjar"
)

// Agent is a java.lang.instrument agent that has started.
type Agent struct {
	agentjar.Agent
	instrumentation Global
	// The library keeps an agent's transformers in two lists, of which the second is for those
	// that can retransform.
	lists [2]struct {
		inUse    atomic.Bool
		prefixes atomic.Pointer[[]string]
	}
	busy sync.Map // of the threads that are in one of its transformers
}

// agents is the VM's state of java.lang.instrument.
type agents struct {
	present atomic.Bool
	started atomic.Pointer[[]*Agent] // in order; nil without any

	// objectConstructorChanged says that baseline code must call Object's constructor.
	objectConstructorChanged bool

	mu         sync.Mutex
	redefining map[*Class]*claim
}

// hasAgents reports whether an agent has been asked for. Any class may then be changed as it
// loads or later, so the run saves nothing, and takes no saved optimised code and no shortcuts.
// It is true from the start with -javaagent, may turn true later, and never turns false.
func (vm *VM) hasAgents() bool { return len(vm.options.Agents) > 0 || vm.agents.present.Load() }

func (a *agents) all() []*Agent {
	if started := a.started.Load(); started != nil {
		return *started
	}
	return nil
}

// Agent returns the agent with the number that its Instrumentation has.
func (vm *VM) Agent(number int64) *Agent { return vm.agents.all()[number-1] }

// startAgents runs the agents of the command line, up to the first that fails.
func (t *Thread) startAgents() error {
	for _, agent := range t.vm.options.Agents {
		if err := t.StartAgent(agent); errors.Is(err, ErrHalted) {
			return err
		} else if err != nil {
			return &BootError{err}
		}
	}
	return nil
}

// StartAgent gives an agent its class paths and its Instrumentation, and calls its premain or agentmain.
// An exception is printed as uncaught, and the error then only names the agent.
func (t *Thread) StartAgent(asked agentjar.Agent) error {
	err := t.startAgent(asked)
	if err == nil || errors.Is(err, ErrHalted) {
		return err
	}
	t.dispatchUncaught(err)
	return fmt.Errorf("the agent %s in %s failed to start", asked.Class, asked.Jar)
}

func (t *Thread) startAgent(asked agentjar.Agent) error {
	defer t.Release(t.Mark())
	t.vm.agents.present.Store(true)
	t.vm.saved.Abandon()
	if asked.CanRedefine || asked.CanRetransform {
		t.StopTheWorld(func() {
			t.vm.tier().AllowRedefinition()
			t.vm.sweepCode()
		})
	}
	entry := "loadClassAndCallPremain"
	if asked.Start != agentjar.CommandLine {
		entry = "loadClassAndCallAgentmain"
		t.vm.AppendBootClassPath(asked.BootClassPath...)
	}
	if asked.Start != agentjar.ExecutableJar {
		if err := t.AppendSystemClassPath(asked.Jar); err != nil {
			return err
		}
	}
	agent, err := t.newAgent(asked)
	if err != nil {
		return err
	}
	arguments := t.Hold(0)
	if asked.Arguments != nil {
		text, err := t.NewString(*asked.Arguments)
		if err != nil {
			return err
		}
		arguments.Set(text)
	}
	class, err := t.NewString(asked.Class)
	if err == nil {
		_, err = t.CallMethod(agent.instrumentation.Ref(), entry, "(Ljava/lang/String;Ljava/lang/String;)V", Object(class), Object(arguments.Ref()))
	}
	return err
}

func (t *Thread) newAgent(asked agentjar.Agent) (agent *Agent, err error) {
	agent = &Agent{Agent: asked}
	if agent.instrumentation, err = t.NewGlobal(0); err != nil {
		return nil, err
	}
	state := &t.vm.agents
	state.mu.Lock()
	started := append(slices.Clip(state.all()), agent)
	state.started.Store(&started)
	state.mu.Unlock()
	warn := asked.Start == agentjar.Attached && t.vm.options.DynamicAgents == WarnOfDynamicAgents
	object, err := t.Construct("sun/instrument/InstrumentationImpl", "(JZZZ)V",
		Long(int64(len(started))), Bool(asked.CanRedefine), Bool(asked.CanSetNativePrefix), Bool(warn))
	agent.instrumentation.Set(object)
	return agent, err
}

// DynamicAgents says what becomes of an agent that another process asks a running VM to start.
type DynamicAgents uint8

// The choices of -XX:+EnableDynamicAgentLoading.
const (
	WarnOfDynamicAgents DynamicAgents = iota
	AllowDynamicAgents
	RefuseDynamicAgents
)
