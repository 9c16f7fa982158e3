package linker

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

// Bind implements [vm.Linker].
func (l *linker) Bind(t *vm.Thread, m *vm.Method) (found bool, err error) {
	if l.bindBuiltInDesktop(m) {
		return true, nil
	}
	class := m.Class().Original().Name()
	names := symbolsOf(class, m.Name(), m.Descriptor())
	if wrapper := l.vm.WrapperOf(m); wrapper != nil {
		names = append(names, symbolsOf(class, wrapper.Name(), m.Descriptor())...)
	}
	for _, name := range names {
		address, err := findNative(t, m, name)
		if err != nil {
			return false, err
		}
		if address != 0 {
			return true, l.bind(m, address)
		}
	}
	return false, nil
}

// findNative searches the libraries of a method's class loader.
func findNative(t *vm.Thread, m *vm.Method, symbol string) (uintptr, error) {
	names, err := t.NewStrings([]string{symbol, m.Name()})
	if err != nil {
		return 0, err
	}
	loader := t.LoaderObject(t.VM().DefiningLoader(m.Class()))
	address, err := t.CallStatic("java/lang/ClassLoader", "findNative",
		"(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
		vm.Object(loader), vm.Object(t.Mirror(m.Class().Original())), vm.Object(t.Element(names, 0)), vm.Object(t.Element(names, 1)))
	return uintptr(address.Long()), err
}

func (l *linker) bind(m *vm.Method, function uintptr) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.vm.BindForeign(m, function, func(cell abi.Offset) (*code.Blob, error) {
		return l.install(l.generator.NativeMethod(m, cell))
	})
}

// symbolsOf returns the short and the long name of a native method's function, as far as it can
// have them (JNI specification, chapter 2, "Resolving Native Method Names").
func symbolsOf(class, name, descriptor string) []string {
	short, ok := mangle(class + "/" + name)
	if !ok {
		return nil
	}
	symbols := []string{"Java_" + short}
	if parameters, ok := mangle(descriptor[1:strings.LastIndexByte(descriptor, ')')]); ok {
		symbols = append(symbols, symbols[0]+"__"+parameters)
	}
	return symbols
}

// mangle refuses a name with a part that starts like an escape, and so could be another's.
func mangle(name string) (string, bool) {
	var out strings.Builder
	startsPart := true
	for _, c := range classfile.DecodeUTF16(name) {
		switch {
		case startsPart && c >= '0' && c <= '3':
			return "", false
		case c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9':
			out.WriteByte(byte(c))
		case c == '/':
			out.WriteByte('_')
		case c == '_':
			out.WriteString("_1")
		case c == ';':
			out.WriteString("_2")
		case c == '[':
			out.WriteString("_3")
		default:
			fmt.Fprintf(&out, "_0%04x", c)
		}
		startsPart = c == '/'
	}
	return out.String(), true
}

// registration is JNINativeMethod.
type registration struct{ name, descriptor, function uintptr }

func (c call) registerNatives() (uint64, error) {
	class := c.class(1)
	for _, r := range region.AbsoluteSlice[registration](c.pointer(2), max(int(c.int(3)), 0)) {
		name, descriptor := cString(r.name), cString(r.descriptor)
		m := class.InheritedMethod(methodarea.Sign(name, descriptor))
		if m != nil && !m.IsNative() {
			m = cmp.Or(c.vm.WrappedBy(m), m)
		}
		if m == nil || !m.IsNative() {
			problem := "is not declared as native"
			if m == nil {
				problem = "name or signature does not match"
			}
			shown := class.ExternalName() + "." + name + descriptor
			if isMethodDescriptor(descriptor) {
				shown = classfile.JavaMethod(class.ExternalName(), name, descriptor)
			}
			return status(glue.Failed), c.t.Throwf(vm.NoSuchMethodError, "Method '%s' %s", shown, problem)
		}
		if r.function == 0 {
			c.vm.Unbind(m)
		} else if err := c.bind(m, r.function); err != nil {
			return status(glue.Failed), err
		}
	}
	return glue.OK, nil
}

// isMethodDescriptor reports whether text from C code has enough of a descriptor's form to be shown as Java.
func isMethodDescriptor(s string) bool {
	rest, opens := strings.CutPrefix(s, "(")
	parameters, result, _ := strings.Cut(rest, ")")
	return opens && result != "" && areTypes(parameters) && areTypes(result)
}

func areTypes(s string) bool {
	for s != "" {
		switch s = strings.TrimLeft(s, "["); {
		case s != "" && strings.IndexByte("BCDFIJSVZ", s[0]) >= 0:
			s = s[1:]
		case strings.HasPrefix(s, "L") && strings.Contains(s, ";"):
			_, s, _ = strings.Cut(s, ";")
		default:
			return false
		}
	}
	return true
}

func (c call) unregisterNatives() (uint64, error) {
	methods := c.class(1).Methods()
	for i := range methods {
		if m := &methods[i]; m.IsNative() && !m.Traits.Has(methodarea.SignaturePolymorphic) {
			c.vm.Unbind(m)
		}
	}
	return glue.OK, nil
}
