package system

import (
	"cmp"
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host/accounts"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// The indices of SystemProps.Raw in JDK 25. Those without a name have no value on Linux.
const (
	displayCountry = iota
	displayLanguage
	displayScript
	displayVariant
	fileSeparator
	formatCountry
	formatLanguage
	formatScript
	formatVariant
	temporaryDirectory = iota + 8 // after the proxies for FTP, HTTP and HTTPS
	lineSeparator
	nativeEncoding
	osArchitecture
	osName
	osVersion
	pathSeparator
	dataModel = iota + 8 + 7 // after the SOCKS proxy, the standard streams' encodings and the ABI
	endianness
	_ // instruction sets
	unicodeEncoding
	pathEncoding
	_ // patch level
	userDirectory
	userHome
	userName
	propertyCount
)

//java:static jdk/internal/util/SystemProps$Raw.platformProperties()[Ljava/lang/String;
func platformProperties(t *vm.Thread) (heap.Ref, error) {
	directory, err := unix.Getwd()
	if err != nil {
		return 0, t.Throw("java/lang/Error", "Properties init: Could not determine current working directory.")
	}
	var kernel unix.Utsname
	_ = unix.Uname(&kernel) // it fails only for a bad address
	user, _ := accounts.Users.ByID(uint32(os.Getuid()))
	if len(user.Home) < 2 {
		user.Home = t.VM().Host().Getenv("HOME")
	}
	settings := posix.Locale(t)
	values := [propertyCount]string{
		displayCountry:     settings.Display.Country,
		displayLanguage:    settings.Display.Language,
		displayScript:      settings.Display.Script,
		displayVariant:     settings.Display.Variant,
		fileSeparator:      "/",
		formatCountry:      settings.Format.Country,
		formatLanguage:     settings.Format.Language,
		formatScript:       settings.Format.Script,
		formatVariant:      settings.Format.Variant,
		temporaryDirectory: "/tmp",
		lineSeparator:      "\n",
		nativeEncoding:     settings.Encoding,
		osArchitecture:     architecture(),
		osName:             unix.ByteSliceToString(kernel.Sysname[:]),
		osVersion:          unix.ByteSliceToString(kernel.Release[:]),
		pathSeparator:      ":",
		dataModel:          "64",
		endianness:         "little",
		unicodeEncoding:    "UnicodeLittle",
		pathEncoding:       settings.Encoding,
		userDirectory:      directory,
		userHome:           cmp.Or(user.Home, "?"),
		userName:           cmp.Or(user.Name, "?"),
	}
	return posix.NewArray(t, "java/lang/String", values[:], optionalString)
}

// optionalString returns null for an empty string.
func optionalString(t *vm.Thread, text string) (heap.Ref, error) {
	if text == "" {
		return 0, nil
	}
	return posix.Decode(t, text)
}

func architecture() string {
	if runtime.GOARCH == "arm64" {
		return "aarch64"
	}
	return runtime.GOARCH
}
