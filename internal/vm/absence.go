package vm

import "github.com/cortadovm/cortado/internal/heap"

// explainAbsence adds to the message of the pending exception, if that is only the name of a
// class that the options know to have been left out.
func (t *Thread) explainAbsence() error {
	if name := t.ClassOf(t.pending).Name(); name != ClassNotFoundException && name != NoClassDefFoundError {
		return ErrThrown
	}
	class := t.GoString(Get[heap.Ref](t, t.pending, "detailMessage"))
	why := t.vm.options.ExplainAbsence(class)
	if why == "" {
		return ErrThrown
	}
	message, err := t.NewString(class + " (" + why + ")")
	if err != nil {
		return err
	}
	Set(t, t.pending, "detailMessage", message)
	return ErrThrown
}
