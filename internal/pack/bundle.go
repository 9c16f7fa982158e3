package pack

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/launcher"
	"github.com/cortadovm/cortado/internal/unpack"
)

// Bundle writes the running executable with a java command and all that it needs.
func Bundle(r Request, command *launcher.Command) (Result, error) {
	p, err := relocate(command, &r)
	if err != nil {
		return Result{}, err
	}
	executable, err := os.ReadFile(host.Executable())
	if err != nil {
		return Result{}, fmt.Errorf("read Cortado's own executable: %w", err)
	}
	rt, err := r.plan(p.inputs)
	if err != nil {
		return Result{}, err
	}
	defer rt.image.Close() //nolint:errcheck // it was only read
	result := rt.result()
	if r.C == WithC {
		result.WhyLibc = "--libc asks for that"
	} else if rt.callsC {
		result.WhyLibc = "the program may load native libraries; --libc=no overrides that"
	} else if err := makeStatic(executable); err != nil && r.C == WithoutC {
		return result, fmt.Errorf("leave out the C library: %w", err)
	} else if err != nil {
		result.WhyLibc = err.Error()
	}
	return result, replaceFile(r.Output, 0o777, p.inputs, func(w io.Writer) error {
		if _, err := w.Write(executable); err != nil {
			return err
		}
		a := newArchive(w)
		a.SetOffset(int64(len(executable)))
		err := cmp.Or(rt.addTo(a), p.addTo(a, r.Output))
		if result.WhyLibc == "" {
			err = cmp.Or(err, a.addBytes(unpack.StaticEntry, nil))
		}
		return cmp.Or(err, a.SetComment(unpack.BundleComment), a.Close())
	})
}
