package unpack

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/host"
)

// A bundle is the cortado command followed by a runtime zip, with more entries and a comment.
const (
	// BundleComment ends the file.
	BundleComment = "Cortado bundle"
	// ProgramFolder has the program's jars and folders.
	ProgramFolder = "app/"
	// CommandEntry has the class path and then each of java's arguments, on lines of their own as
	// Go string literals.
	CommandEntry = "cortado-command"
	// StaticEntry is there if the executable starts without the C library.
	StaticEntry = "cortado-static"
	// ProgramPlace stands in the command for where ProgramFolder has been unpacked. No argument can have it.
	ProgramPlace = "\x00"
)

// Bundle is a program that came with the running executable. Its folders stay locked until the process ends.
type Bundle struct {
	JDK, ClassPath string
	Arguments      []string
	IsStatic       bool
}

// OwnBundle unpacks what the running executable carries. It returns nil if that is nothing.
func OwnBundle(cacheFolder func() string) (*Bundle, error) {
	fd, err := unix.Open(host.Executable(), unix.O_RDONLY|unix.O_CLOEXEC, 0) // os.Open would start Go's poller
	if err != nil {
		return nil, nil // a command that may only be executed
	}
	var status unix.Stat_t
	var tail [len(BundleComment)]byte
	if err = unix.Fstat(fd, &status); err == nil {
		_, err = unix.Pread(fd, tail[:], status.Size-int64(len(tail)))
	}
	if err != nil || string(tail[:]) != BundleComment {
		return nil, errors.Join(err, unix.Close(fd))
	}
	executable := os.NewFile(uintptr(fd), "the bundle")
	defer executable.Close() //nolint:errcheck // it was only read
	bundle, err := openBundle(cacheFolder(), executable, status.Size)
	if err != nil {
		return nil, fmt.Errorf("this bundle cannot start: %w", err)
	}
	return bundle, nil
}

func openBundle(cacheFolder string, executable *os.File, size int64) (*Bundle, error) {
	archive, err := openArchive(executable, size)
	if err != nil {
		return nil, err
	}
	command, err := readEntry(archive, CommandEntry)
	if err != nil {
		return nil, err
	}
	runtime, err := place(cacheFolder, runtimeFiles(archive))
	if err != nil {
		return nil, err
	}
	program, err := place(cacheFolder, filesOf(archive, func(entry string) (string, bool) { return strings.CutPrefix(entry, ProgramFolder) }))
	if err != nil {
		return nil, err
	}
	var words []string
	for literal := range strings.SplitSeq(strings.TrimSuffix(command, "\n"), "\n") {
		word, err := strconv.Unquote(literal)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", CommandEntry, err)
		}
		words = append(words, strings.ReplaceAll(word, ProgramPlace, program.Path+"/"))
	}
	_, notStatic := readEntry(archive, StaticEntry)
	return &Bundle{JDK: runtime.Path, ClassPath: words[0], Arguments: words[1:], IsStatic: notStatic == nil}, nil
}
