package jdk

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Find returns the JDK to run on. One that is asked for, by explicit or else by
// CORTADO_JDK, must be usable. Otherwise Find takes the first of the right
// release from JAVA_HOME, each `java` on PATH and the usual install folders.
func Find(explicit string) (JDK, error) {
	return search{getenv: os.Getenv, root: "/"}.find(explicit)
}

// search is where to look: tests supply a machine of their own.
type search struct {
	getenv func(string) string
	root   string
}

func (s search) find(explicit string) (JDK, error) {
	if explicit != "" {
		return Open(explicit)
	}
	if home := s.getenv("CORTADO_JDK"); home != "" {
		found, err := Open(home)
		if err != nil {
			return JDK{}, fmt.Errorf("%w; set CORTADO_JDK to a JDK %d or unset it", err, Feature)
		}
		return found, nil
	}
	var passedOver []string
	for home := range s.candidates() {
		found, err := inspect(home)
		if err == nil {
			return found, nil
		}
		if line := fmt.Sprintf("\n  %s: %v", home, err); !slices.Contains(passedOver, line) {
			passedOver = append(passedOver, line)
		}
	}
	seen := "none was found in JAVA_HOME, on PATH or in the usual folders"
	if len(passedOver) > 0 {
		seen = "these were passed over:" + strings.Join(passedOver, "")
	}
	return JDK{}, fmt.Errorf("no JDK %d to take the class library from; %s\n"+
		"Install one (the package openjdk-%[1]d-jdk-headless or java-%[1]d-openjdk-devel, conda-forge's openjdk=%[1]d, "+
		"or Eclipse Temurin %[1]d), or name its folder with --jdk or CORTADO_JDK", Feature, seen)
}

// candidates yields folders that may hold a JDK, best first. It is lazy, since
// this is part of every start.
func (s search) candidates() iter.Seq[string] {
	return func(yield func(string) bool) {
		if home := s.getenv("JAVA_HOME"); home != "" && !yield(home) {
			return
		}
		for _, folder := range filepath.SplitList(s.getenv("PATH")) {
			// A relative entry would let the working directory choose the code that runs.
			if !filepath.IsAbs(folder) {
				continue
			}
			if home, ok := homeOfCommand(filepath.Join(folder, "java")); ok && !yield(home) {
				return
			}
		}
		for _, folder := range s.installFolders() {
			for _, home := range subfolders(folder) {
				if syscall.Access(filepath.Join(home, "release"), exists) == nil && !yield(home) {
					return
				}
			}
		}
	}
}

func homeOfCommand(java string) (string, bool) {
	if syscall.Access(java, exists) != nil {
		return "", false
	}
	java, err := filepath.EvalSymlinks(java)
	return filepath.Dir(filepath.Dir(java)), err == nil
}

// FetchedFolder returns where `make` puts the JDK that it fetches, or "" if the user has no home.
func FetchedFolder(getenv func(string) string) string {
	if data := getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "cortado/jdks")
	}
	if user := getenv("HOME"); user != "" {
		return filepath.Join(user, ".local/share/cortado/jdks")
	}
	return ""
}

// installFolders lists where packages and version managers put JDKs.
func (s search) installFolders() []string {
	var folders []string
	for _, folder := range [...]string{"usr/lib/jvm", "usr/lib64/jvm", "usr/java", "opt/java"} {
		folders = append(folders, filepath.Join(s.root, folder))
	}
	if fetched := FetchedFolder(s.getenv); fetched != "" {
		folders = append(folders, fetched)
	}
	if user := s.getenv("HOME"); user != "" {
		for _, folder := range [...]string{".sdkman/candidates/java", ".jdks", ".asdf/installs/java", ".local/share/mise/installs/java", ".gradle/jdks"} {
			folders = append(folders, filepath.Join(user, folder))
		}
	}
	return append(folders, filepath.Join(s.root, "opt"))
}

// subfolders lists a folder: first what is named for the right release, and
// later versions before earlier ones.
func subfolders(folder string) []string {
	entries, _ := os.ReadDir(folder) // most of these folders do not exist
	var likely, others []string
	for _, entry := range slices.Backward(entries) {
		if home := filepath.Join(folder, entry.Name()); strings.Contains(entry.Name(), strconv.Itoa(Feature)) {
			likely = append(likely, home)
		} else {
			others = append(others, home)
		}
	}
	return append(likely, others...)
}
