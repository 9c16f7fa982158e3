// Package jdk finds the JDK or JRE whose class library Cortado runs on.
package jdk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Feature is the Java release whose class library Cortado supports.
const Feature = 25

// LibraryLink is the symbolic link by which a folder made by `cortado home`
// names the JDK that it stands for.
const LibraryLink = "cortado-jdk"

// JDK is an installed JDK or JRE of release [Feature].
type JDK struct {
	Home    string // absolute, without symbolic links
	Version string // such as 25.0.1
}

// Modules returns the path of the module image.
func (j JDK) Modules() string { return filepath.Join(j.Home, "lib", "modules") }

// Original returns the JDK that a folder made by `cortado home` links to, and
// any other JDK as it is. Its commands run on HotSpot.
func (j JDK) Original() JDK {
	if target, err := os.Readlink(filepath.Join(j.Home, LibraryLink)); err == nil {
		j.Home = target
	}
	return j
}

// Open checks that home holds a JDK or JRE of release [Feature].
func Open(home string) (JDK, error) {
	found, err := inspect(home)
	if err != nil {
		return JDK{}, fmt.Errorf("open JDK %s: %w", home, err)
	}
	return found, nil
}

func inspect(home string) (JDK, error) {
	version, err := readVersion(home)
	if err != nil {
		return JDK{}, err
	}
	if feature(version) != Feature {
		return JDK{}, fmt.Errorf("found Java %s, need %d", version, Feature)
	}
	if err := syscall.Access(filepath.Join(home, "lib", "modules"), readable); err != nil {
		return JDK{}, fmt.Errorf("lib/modules: %w", err)
	}
	if home, err = filepath.Abs(home); err != nil {
		return JDK{}, err
	}
	if home, err = filepath.EvalSymlinks(home); err != nil {
		return JDK{}, err
	}
	return JDK{Home: home, Version: version}, nil
}

// Modes of access(2).
const (
	exists   = 0
	readable = 4
)

// readVersion returns JAVA_VERSION from the release file, where jlink writes it
// among the first lines.
func readVersion(home string) (string, error) {
	// os.ReadFile would start Go's network poller.
	fd, err := syscall.Open(filepath.Join(home, "release"), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if errors.Is(err, fs.ErrNotExist) {
		if err := syscall.Access(home, exists); err != nil {
			return "", err
		}
		return "", errors.New("not a JDK: it has no release file")
	} else if err != nil {
		return "", err
	}
	defer func() { _ = syscall.Close(fd) }()
	var buffer [8192]byte
	n, err := syscall.Read(fd, buffer[:])
	if err != nil {
		return "", fmt.Errorf("release: %w", err)
	}
	for line := range bytes.Lines(buffer[:n]) {
		if value, ok := bytes.CutPrefix(line, []byte("JAVA_VERSION=")); ok {
			return string(bytes.Trim(value, "\"\r\n")), nil
		}
	}
	return "", errors.New("not a JDK: its release file has no JAVA_VERSION")
}

// feature returns the first number of a version, or 0.
func feature(version string) int {
	number, _ := strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	return number
}
