package vmoptions

import (
	"strings"

	"github.com/cortadovm/cortado/internal/agentjar"
	"github.com/cortadovm/cortado/internal/vm"
)

// parseAgent handles the text after -javaagent:.
func (p *parser) parseAgent(given string) error {
	agent, err := agentjar.Read(given, agentjar.CommandLine)
	if err != nil {
		return &Error{Message: "agent library failed Agent_OnLoad: instrument", Conflict: true, Cause: err}
	}
	p.VM.Agents = append(p.VM.Agents, agent)
	p.appendBootClassPath(agent.BootClassPath)
	return nil
}

func (p *parser) allowDynamicAgents(allow bool) {
	if p.VM.DynamicAgents = vm.RefuseDynamicAgents; allow {
		p.VM.DynamicAgents = vm.AllowDynamicAgents
	}
}

func (p *parser) appendBootClassPath(paths []string) {
	if len(paths) > 0 {
		p.VM.BootClassPath = append(p.VM.BootClassPath, paths...)
		p.setProperty("jdk.boot.class.path.append", strings.Join(p.VM.BootClassPath, ":"))
	}
}

// addInstrumentModule gives agents their module, unless it is among the default roots.
func (p *parser) addInstrumentModule() {
	_, hasMain := p.VM.Property(modulePrefix + "main")
	_, isLimited := p.VM.Property(modulePrefix + "limitmods")
	if len(p.VM.Agents) > 0 && (hasMain || isLimited) {
		_, _ = p.parseModuleOption("--add-modules", "java.instrument") // which takes any value
	}
}
