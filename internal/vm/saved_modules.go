package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/methodarea"
)

const addedModulesProperty = "jdk.module.addmods.0"

// moduleKey names the boot layer that the options ask for. It is zero if that depends on more
// than the JDK, or if making it may print something.
func (vm *VM) moduleKey() uint32 {
	o := &vm.options
	key := "modules"
	if o.SystemAssertions || len(o.Assertions) > 0 {
		key += fmt.Sprint(o.SystemAssertions, o.Assertions) // enums keep their assertion status
	}
	for _, p := range o.Properties {
		switch {
		case p.Key == "jdk.module.main", p.Key == addedModulesProperty && p.Value == "ALL-DEFAULT":
			key += " " + p.Key + "=" + p.Value
		case p.Key == "jdk.module.main.class":
		case strings.HasPrefix(p.Key, "jdk.module."), strings.HasPrefix(p.Key, "jdk.system.module."):
			return 0
		}
	}
	return methodarea.HashName(key) | 1
}

// hasIncubatingModules reports whether making the boot layer printed a warning.
func (vm *VM) hasIncubatingModules() bool {
	return slices.ContainsFunc(vm.modules.Named(), func(m *Module) bool { return strings.HasPrefix(m.Name, "jdk.incubator.") })
}

// DefineArchivedModules makes the VM's side of the boot layer that came with the cache.
func (t *Thread) DefineArchivedModules() error {
	restored, err := t.vm.modules.Restore(t.vm.saved.archives.moduleTable, t.adoptModule)
	if err != nil {
		return err
	}
	for _, m := range restored {
		t.bindModule(m)
	}
	return t.consumeModuleProperties()
}

// consumeModuleProperties removes what the library does when it makes the boot layer itself.
func (t *Thread) consumeModuleProperties() error {
	if _, given := t.vm.options.Property(addedModulesProperty); !given {
		return nil
	}
	name, err := t.NewString(addedModulesProperty)
	if err == nil {
		_, err = t.CallStatic("java/lang/System", "clearProperty", "(Ljava/lang/String;)Ljava/lang/String;", Object(name))
	}
	return err
}
