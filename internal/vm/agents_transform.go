package vm

import (
	"errors"
	"slices"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

func listIndex(retransformers bool) int {
	if retransformers {
		return 1
	}
	return 0
}

// SetHasTransformers says whether one of an agent's two lists of transformers is worth calling.
func (a *Agent) SetHasTransformers(retransformers, has bool) {
	a.lists[listIndex(retransformers)].inUse.Store(has)
}

// transformation is a class file on its way through the agents' transformers.
type transformation struct {
	data      []byte
	name      string // empty if the loader gave none
	loader    *Loader
	domain    Handle
	redefined *Class // nil while the class is being loaded

	changed bool
	// base is where the next retransformation starts. It is nil if that is data.
	base []byte
}

func (x *transformation) module(vm *VM) *Module {
	return vm.modules.Of(x.loader.modules, methodarea.PackageOf(x.name))
}

// transformSource lets agents change a class that is being defined. It returns what they made of it, or nil.
func (t *Thread) transformSource(source *ClassSource, domain Handle) (*transformation, error) {
	if source.Hidden || t.vm.agents.started.Load() == nil {
		return nil, nil
	}
	x := &transformation{data: source.Data, name: source.Name, loader: source.Loader, domain: domain}
	if err := t.transform(x, false); err != nil || !x.changed {
		return nil, err
	}
	source.Data, source.fromImage = x.data, false
	return x, t.openToAgents(x.module(t.vm))
}

// transform runs the transformers that cannot retransform, unless this is a retransformation, and then those that can.
func (t *Thread) transform(x *transformation, retransformation bool) error {
	for _, retransformers := range []bool{false, true} {
		for _, agent := range t.vm.agents.all() {
			if retransformation && !retransformers || !agent.lists[listIndex(retransformers)].inUse.Load() {
				continue
			}
			// Classes that an agent's transformers load do not go through them.
			if _, busy := agent.busy.LoadOrStore(t, true); busy {
				continue
			}
			data, err := t.callTransformers(agent, x, retransformers)
			agent.busy.Delete(t)
			switch {
			case errors.Is(err, ErrThrown):
				t.Catch() // a transformer that fails changes nothing
			case err != nil:
				return err
			case len(data) > 0:
				if retransformers && x.base == nil {
					x.base = x.data
				}
				x.data, x.changed = data, true
			}
		}
	}
	return nil
}

func (t *Thread) callTransformers(agent *Agent, x *transformation, retransformers bool) ([]byte, error) {
	defer t.Release(t.Mark())
	name := t.Hold(0)
	if x.name != "" {
		text, err := t.NewName(x.name)
		if err != nil {
			return nil, err
		}
		name.Set(text)
	}
	file, err := t.NewBytes(x.data)
	if err != nil {
		return nil, err
	}
	var redefined heap.Ref
	if x.redefined != nil {
		redefined = t.Mirror(x.redefined)
	}
	result, err := t.CallMethod(agent.instrumentation.Ref(), "transform",
		"(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
		Object(t.ModuleObject(x.module(t.vm))), Object(t.LoaderObject(x.loader)), Object(name.Ref()), Object(redefined),
		Object(x.domain.Ref()), Object(file), Bool(retransformers))
	if err != nil || result.Ref() == 0 {
		return nil, err
	}
	return slices.Clone(Elements[byte](t, result.Ref())), nil
}

// openToAgents lets a module that has a changed class read the unnamed modules where agents keep theirs.
func (t *Thread) openToAgents(m *Module) error {
	if !m.IsNamed() || m.ReadsAgents.Swap(true) {
		return nil
	}
	_, err := t.CallStatic("jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V", Object(t.ModuleObject(m)))
	return err
}
