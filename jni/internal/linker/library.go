package linker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/misc"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
	"github.com/cortadovm/cortado/jni/internal/glue"
)

func isSupported(version int32) bool { return slices.Contains(glue.Versions(), version) }

//java:static jdk/internal/loader/NativeLibraries.load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z
func loadLibrary(t *vm.Thread, library, name heap.Ref, builtIn, mustLoad bool) (bool, error) {
	if builtIn {
		return misc.LoadLibrary(t, library, name, builtIn, mustLoad)
	}
	held, shown := t.Hold(library), t.GoString(name)
	path, err := posix.Encode(t, name)
	if err != nil {
		return false, err
	}
	if _, err := os.Stat(path); err != nil && !mustLoad {
		return false, nil // one of many places on the search path
	}
	l, err := linkerOf(t)
	if err != nil {
		return false, err
	}
	var handle uint64
	if t.Blocking(func() { path, err = l.ownCopy(path) }); err == nil {
		handle, err = l.openLibrary(t, path)
	}
	if failure, ok := errors.AsType[loadError](err); ok {
		return false, t.Throwf(vm.UnsatisfiedLinkError, "%s: %s", shown, failure)
	} else if err != nil {
		return false, err
	}
	version, err := l.callHook(t, handle, "JNI_OnLoad")
	if err == nil && !isSupported(version) {
		err = t.Throwf(vm.UnsatisfiedLinkError, "unsupported JNI version 0x%08X required by %s", uint32(version), shown)
	}
	if t.Threw(err, throwable) {
		exception := t.Hold(t.Catch())
		if err = l.closeLibrary(t, handle); err == nil {
			err = t.ThrowObject(exception.Ref())
		}
	}
	if err != nil {
		return false, err
	}
	vm.Set(t, held.Ref(), "handle", int64(handle))
	vm.Set(t, held.Ref(), "jniVersion", version)
	return true, nil
}

// loadError says why a library cannot be loaded.
type loadError string

func (e loadError) Error() string { return string(e) }

// ownCopy returns the path by which this VM loads a JNI library. A library keeps classes and
// method IDs in its static variables, so each VM after the first needs a copy. The JDK's libraries
// find each other by name, which copies would not change.
func (l *linker) ownCopy(path string) (string, error) {
	p := l.process
	p.mu.Lock()
	owner := p.owners[path]
	if owner == nil {
		p.owners[path] = l.javaVM
	}
	p.mu.Unlock()
	// libsyslookup has no code: it only names the C library.
	if owner == nil || owner == l.javaVM || filepath.Base(path) == "libsyslookup.so" {
		return path, nil
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), "libjimage.so")); err == nil {
		return "", loadError("another VM of this process has loaded it, and the JDK's libraries can serve only one")
	}
	contents, err := os.ReadFile(path)
	if err == nil {
		path, err = fileInMemory(filepath.Base(path), contents)
	}
	if err != nil {
		return "", loadError(fmt.Sprint("copy it for a second VM: ", err))
	}
	return path, nil
}

// openLibrary fails with a [loadError], or with what a constructor of the library has thrown.
func (l *linker) openLibrary(t *vm.Thread, path string) (uint64, error) {
	if strings.ContainsRune(path, 0) {
		return 0, loadError("its name has a NUL")
	}
	name := l.terminated([]byte(path))
	if name == 0 {
		return 0, errNoMemory
	}
	defer l.callDirectly("free", name)
	runtime.LockOSThread() // which has the error
	defer runtime.UnlockOSThread()
	handle, err := l.callC(t, l.symbols["dlopen"], uint64(name), purego.RTLD_LAZY)
	if err == nil && handle == 0 {
		err = loadError(strings.Clone(cString(l.callDirectly("dlerror"))))
	}
	return handle, err
}

func (l *linker) closeLibrary(t *vm.Thread, handle uint64) error {
	_, err := l.callC(t, l.symbols["dlclose"], handle)
	return err
}

// callHook calls JNI_OnLoad or JNI_OnUnload, if a library has it, and returns the version that it needs.
func (l *linker) callHook(t *vm.Thread, handle uint64, name string) (int32, error) {
	hook := findSymbol(t, handle, name)
	if hook == 0 {
		return glue.Versions()[0], nil
	}
	version, err := l.callC(t, hook, uint64(region.AddressOf(l.javaVM)), 0)
	return int32(version), err
}

// findSymbol waits for any library that another thread is loading.
func findSymbol(t *vm.Thread, handle uint64, name string) (address uintptr) {
	t.Blocking(func() { address, _ = purego.Dlsym(uintptr(handle), name) }) // zero says all that callers need
	return address
}

//java:static jdk/internal/loader/NativeLibraries.unload(Ljava/lang/String;ZJ)V
func unloadLibrary(t *vm.Thread, _ heap.Ref, builtIn bool, handle int64) error {
	if builtIn {
		return nil
	}
	l, err := linkerOf(t)
	if err == nil {
		_, err = l.callHook(t, uint64(handle), "JNI_OnUnload")
	}
	if err != nil {
		return err
	}
	return l.closeLibrary(t, uint64(handle))
}

//java:static jdk/internal/loader/NativeLibrary.findEntry0(JLjava/lang/String;)J
func findEntry(t *vm.Thread, handle int64, name heap.Ref) int64 {
	if handle == misc.BuiltInHandle {
		return 0
	}
	return int64(findSymbol(t, uint64(handle), t.GoName(name)))
}

//java:static jdk/internal/loader/RawNativeLibraries.load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z
func loadRawLibrary(t *vm.Thread, library, name heap.Ref) (bool, error) {
	held := t.Hold(library)
	path, err := posix.Encode(t, name)
	if err != nil {
		return false, err
	}
	l, err := linkerOf(t)
	if err != nil {
		return false, err
	}
	handle, err := l.openLibrary(t, path)
	if _, failed := errors.AsType[loadError](err); failed {
		return false, nil
	}
	vm.Set(t, held.Ref(), "handle", int64(handle))
	return true, err
}

//java:static jdk/internal/loader/RawNativeLibraries.unload0(Ljava/lang/String;J)V
func unloadRawLibrary(t *vm.Thread, _ heap.Ref, handle int64) error {
	l, err := linkerOf(t)
	if err != nil {
		return err
	}
	return l.closeLibrary(t, uint64(handle))
}
