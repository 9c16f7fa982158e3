package cache

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Identify returns what a layer must say of this executable, a JDK and a processor.
func Identify(jdkHome string, cpu uint64) (s layer.Summary, err error) {
	s.CPU = cpu
	if s.Build, err = identifyBuild(host.Executable()); err != nil {
		return s, err
	}
	s.Library, s.LibraryStamp, err = identifyImage(filepath.Join(jdkHome, "lib", "modules"))
	return s, err
}

// buildIDNote starts the ELF note in which the go command puts four hashes, the last of the
// executable itself. Some packagers leave it out, or put a constant there.
const buildIDNote = "\x04\x00\x00\x00\x53\x00\x00\x00\x04\x00\x00\x00Go\x00\x00"

// identifyBuild goes by an executable's contents alone, so that its copies share layers.
func identifyBuild(path string) (uint64, error) {
	front, _, err := readFront(path)
	if err == nil && !bytes.Contains(front, []byte(buildIDNote)) {
		front, err = os.ReadFile(path)
	}
	return contentDigest(front), err
}

// identifyImage goes by a module image's size, time and first page, which a container image
// keeps. The stamp is what it does not keep, and what no change to the file can.
func identifyImage(path string) (identity, stamp uint64, err error) {
	front, status, err := readFront(path)
	identity = digest(string(region.Bytes([]int64{status.Size, status.Mtim.Sec, int64(contentDigest(front))})))
	return identity, digest(string(region.Bytes([]int64{int64(status.Ino), status.Ctim.Nano()}))), err
}

func contentDigest(contents []byte) uint64 {
	return uint64(len(contents))<<32 | uint64(crc32.ChecksumIEEE(contents))
}

func readFront(path string) (page []byte, status unix.Stat_t, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, status, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	page = make([]byte, region.PageSize)
	_, err = unix.Read(fd, page)
	err = errors.Join(err, unix.Fstat(fd, &status), unix.Close(fd))
	return page, status, err
}

// Describe returns the Entry.Application of a VM's options. Folders on the class path stay
// as they were given, so that one tool keeps one layer wherever it is run.
func Describe(options *vm.Options) string {
	var words []string
	if command, _ := options.Property("sun.java.command"); command != "" {
		program, _, _ := strings.Cut(command, " ")
		words = append(words, program)
	}
	classPath, _ := options.Property("java.class.path")
	for _, entry := range filepath.SplitList(classPath) {
		if absolute, err := filepath.Abs(entry); err == nil && strings.HasSuffix(entry, ".jar") {
			entry = absolute
		}
		words = append(words, entry)
	}
	for _, p := range options.Properties {
		if strings.HasPrefix(p.Key, "jdk.module.") {
			words = append(words, p.Key+"="+p.Value)
		}
	}
	return cmp.Or(strings.Join(words, " "), "no program")
}

// programOf returns what a title shares with those of the same program on other class paths: its
// main class, or its jar's name without version or time. A class in no package could be anything.
func programOf(title string) string {
	program, _, _ := strings.Cut(title, " ")
	switch {
	case strings.HasSuffix(program, ".jar"):
		return strings.Join(strings.FieldsFunc(filepath.Base(program), unicode.IsDigit), "")
	case strings.Contains(strings.Trim(program, "."), "."):
		return program
	}
	return title
}
