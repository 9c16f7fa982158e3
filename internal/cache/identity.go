package cache

import (
	"errors"
	"hash/crc32"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Identify returns what a layer must say of this executable, a JDK and a processor.
func Identify(jdkHome string, cpu uint64) (s layer.Summary, err error) {
	s.CPU = cpu
	if s.Build, _, err = fingerprint("/proc/self/exe"); err != nil {
		return s, err
	}
	s.Library, s.LibraryStamp, err = fingerprint(filepath.Join(jdkHome, "lib", "modules"))
	return s, err
}

// fingerprint identifies a file by its size, its time and its first page, which in a Go
// executable has the build ID. A container image keeps all those. The stamp is what it
// does not keep, and what no change to the file can.
func fingerprint(path string) (identity, stamp uint64, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, 0, err
	}
	var status unix.Stat_t
	var page [region.PageSize]byte
	_, err = unix.Read(fd, page[:])
	if err = errors.Join(err, unix.Fstat(fd, &status), unix.Close(fd)); err != nil {
		return 0, 0, err
	}
	identity = digest(string(region.Bytes([]int64{status.Size, status.Mtim.Sec, int64(crc32.ChecksumIEEE(page[:]))})))
	return identity, digest(string(region.Bytes([]int64{int64(status.Ino), status.Ctim.Nano()}))), nil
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
	return strings.Join(words, " ")
}
