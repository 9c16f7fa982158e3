package vm

import machine "github.com/cortadovm/cortado/internal/asm/host"

// CPU returns the processor that code is generated for.
func (o *Options) CPU() (cpu machine.CPU) {
	if !o.BasicCPU {
		cpu = machine.Detect()
	}
	return cpu
}

// CacheRestrictions returns a sentence for each part of the cache that the options do without.
func (o *Options) CacheRestrictions() (sentences []string) {
	vm := &VM{options: *o}
	unless := func(allowed bool, sentence string) {
		if !allowed {
			sentences = append(sentences, sentence)
		}
	}
	unless(!vm.hasAgents(), "With an agent, it adds nothing")
	unless(vm.mayStartSaved(), "Its options watch or change java.base, so that is not linked beforehand")
	unless(vm.moduleKey() != 0, "It has module options, so the module graph is resolved anew")
	unless((*tierMemory)(vm).isOrdinary(), "With these options, saved optimised code is not used")
	unless(vm.mayShortenSites(), "With these options, saved lambda classes are not used")
	return sentences
}
