// Package natives joins the areas of the class library's native methods. Package native
// says how they are written; to find one, search for its JVM name.
//
// These areas stand in for libjvm:
//
//	lang                 java.lang and java.lang.ref
//	reflect, invoke      core reflection; method handles
//	misc                 Unsafe, and the rest of jdk.internal that talks to the VM
//	management           the management beans, with threaddump and heapdump
//	signals, attach      signals; the Attach API
//	instrument           agents
//
// These stand in for the JDK's C libraries, with what they share in posix:
//
//	io, fs, channels     java.io; java.nio.file; channels, sockets and selectors
//	net, process, system names and interfaces; other processes; the machine and the user
//	zip, colour          compression; colour profiles
//
// Only digest replaces bytecode, for speed.
package natives

import (
	"github.com/cortadovm/cortado/internal/native"
	"github.com/cortadovm/cortado/internal/natives/attach"
	"github.com/cortadovm/cortado/internal/natives/channels"
	"github.com/cortadovm/cortado/internal/natives/colour"
	"github.com/cortadovm/cortado/internal/natives/digest"
	"github.com/cortadovm/cortado/internal/natives/fs"
	"github.com/cortadovm/cortado/internal/natives/instrument"
	"github.com/cortadovm/cortado/internal/natives/invoke"
	"github.com/cortadovm/cortado/internal/natives/io"
	"github.com/cortadovm/cortado/internal/natives/lang"
	"github.com/cortadovm/cortado/internal/natives/management"
	"github.com/cortadovm/cortado/internal/natives/misc"
	"github.com/cortadovm/cortado/internal/natives/net"
	"github.com/cortadovm/cortado/internal/natives/process"
	"github.com/cortadovm/cortado/internal/natives/reflect"
	"github.com/cortadovm/cortado/internal/natives/signals"
	"github.com/cortadovm/cortado/internal/natives/sorting"
	"github.com/cortadovm/cortado/internal/natives/system"
	"github.com/cortadovm/cortado/internal/natives/zip"
	"github.com/cortadovm/cortado/internal/vm"
)

var areas = [...]struct {
	lookup       func(name string) vm.Native
	declarations func() []native.Declaration
}{
	{lang.Lookup, lang.Declarations},
	{misc.Lookup, misc.Declarations},
	{io.Lookup, io.Declarations},
	{management.Lookup, management.Declarations},
	{reflect.Lookup, reflect.Declarations},
	{invoke.Lookup, invoke.Declarations},
	{signals.Lookup, signals.Declarations},
	{fs.Lookup, fs.Declarations},
	{channels.Lookup, channels.Declarations},
	{zip.Lookup, zip.Declarations},
	{digest.Lookup, digest.Declarations},
	{sorting.Lookup, sorting.Declarations},
	{system.Lookup, system.Declarations},
	{net.Lookup, net.Declarations},
	{process.Lookup, process.Declarations},
	{colour.Lookup, colour.Declarations},
	{attach.Lookup, attach.Declarations},
	{instrument.Lookup, instrument.Declarations},
}

var withC func(name string) (native vm.Native, decided bool)

// EnableC is called by the init function of package jni. Its lookup comes first, and may decide
// on nil, which leaves a method to the loaded libraries.
func EnableC(lookup func(name string) (native vm.Native, decided bool)) { withC = lookup }

// Lookup returns the native with a JVM name, such as java/lang/Object.hashCode()I, or nil.
func Lookup(name string) vm.Native {
	if withC != nil {
		if native, decided := withC(name); decided {
			return native
		}
	}
	return LookupBuiltIn(name)
}

// LookupBuiltIn is Lookup as it is without package jni.
func LookupBuiltIn(name string) vm.Native {
	for _, area := range areas {
		if found := area.lookup(name); found != nil {
			return found
		}
	}
	return nil
}
