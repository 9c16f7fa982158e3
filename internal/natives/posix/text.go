package posix

import (
	"sync"
	"unicode/utf8"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host/locale"
	"github.com/cortadovm/cortado/internal/vm"
)

type localeState struct {
	once     sync.Once
	settings locale.Settings
}

// Locale returns the locale that the VM's environment selects.
func Locale(t *vm.Thread) *locale.Settings {
	state := vm.State[localeState](t.VM())
	state.once.Do(func() { state.settings = locale.FromEnvironment(t.VM().Host().Getenv) })
	return &state.settings
}

// readsAsUTF8 reports whether text means the same in the platform's encoding as in UTF-8.
func readsAsUTF8(t *vm.Thread, text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return Locale(t).Encoding == locale.UTF8
		}
	}
	return true
}

// Encode returns the bytes of a Java string, such as a path, in the platform's encoding.
func Encode(t *vm.Thread, text heap.Ref) (string, error) {
	if text.IsNull() {
		return "", t.Throw(vm.NullPointerException, "")
	}
	if plain := t.GoString(text); readsAsUTF8(t, plain) {
		return plain, nil
	}
	held := t.Hold(text)
	encoding, err := t.NewString(Locale(t).Encoding)
	if err != nil {
		return "", err
	}
	encoded, err := t.CallMethod(held.Ref(), "getBytes", "(Ljava/lang/String;)[B", vm.Object(encoding))
	if err != nil {
		return "", err
	}
	return string(vm.Elements[byte](t, encoded.Ref())), nil
}

// Decode makes a Java string from bytes in the platform's encoding.
func Decode(t *vm.Thread, text string) (heap.Ref, error) {
	if readsAsUTF8(t, text) {
		return t.NewString(text)
	}
	encoded, err := t.NewBytes([]byte(text))
	if err != nil {
		return 0, err
	}
	held := t.Hold(encoded)
	encoding, err := t.NewString(Locale(t).Encoding)
	if err != nil {
		return 0, err
	}
	return t.Construct("java/lang/String", "([BLjava/lang/String;)V", vm.Object(held.Ref()), vm.Object(encoding))
}

// DecodeAll makes a String[] with [Decode].
func DecodeAll(t *vm.Thread, texts []string) (heap.Ref, error) {
	return NewArray(t, "java/lang/String", texts, Decode)
}

// NewArray makes an array of a boot class, with an element for each value.
func NewArray[T any](t *vm.Thread, component string, values []T, convert func(*vm.Thread, T) (heap.Ref, error)) (heap.Ref, error) {
	class, err := t.BootClass(component)
	if err != nil {
		return 0, err
	}
	return t.NewArrayWith(class, len(values), func(i int) (heap.Ref, error) { return convert(t, values[i]) })
}

// NewBytes makes a byte[] with the bytes of a Go string.
func NewBytes(t *vm.Thread, text string) (heap.Ref, error) { return t.NewBytes([]byte(text)) }

// SetField converts a value and stores it in a field of an object, which may move meanwhile.
func SetField[T any](t *vm.Thread, object vm.Handle, field string, value T, convert func(*vm.Thread, T) (heap.Ref, error)) error {
	converted, err := convert(t, value)
	if err == nil {
		vm.Set(t, object.Ref(), field, converted)
	}
	return err
}
