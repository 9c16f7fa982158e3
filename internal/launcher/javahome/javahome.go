// Package javahome makes folders that serve as JAVA_HOME and run on Cortado.
//
// Such a folder holds a copy of Cortado as bin/java, a link to that for each
// tool, and links to the rest of a JDK. It is the java.home of the programs
// that it runs, so the JVMs that they start are Cortado too.
package javahome

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cortadovm/cortado/internal/jdk"
	"github.com/cortadovm/cortado/internal/jimage"
	"github.com/cortadovm/cortado/internal/launcher"
)

// Of returns the home in which an executable is bin/java.
func Of(executable string) (string, bool) {
	home := filepath.Dir(filepath.Dir(executable))
	return home, executable == filepath.Join(home, "bin", "java") && isHome(home)
}

func isHome(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, jdk.LibraryLink))
	return err == nil
}

// Make fills folder, which must be new, empty or made by an earlier call.
func Make(folder string, library jdk.JDK, executable string) error {
	if entries, err := os.ReadDir(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(entries) > 0 && !isHome(folder) {
		return fmt.Errorf("%s is not empty; name a new folder", folder)
	}
	links, err := linksTo(library.Original())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, link := range links {
		if err := link.make(folder); err != nil {
			return err
		}
	}
	return install(executable, filepath.Join(folder, "bin", "java"))
}

type link struct{ name, target string }

// linksTo lists a home's links. The one that marks the folder is first, so that
// an interrupted Make can be repeated.
func linksTo(library jdk.JDK) ([]link, error) {
	links := []link{{jdk.LibraryLink, library.Home}}
	for _, name := range [...]string{"release", "lib", "conf", "legal", "include", "jmods", "man"} {
		if _, err := os.Stat(filepath.Join(library.Home, name)); err == nil {
			links = append(links, link{name, filepath.Join(jdk.LibraryLink, name)})
		}
	}
	image, err := jimage.Open(library.Modules())
	if err != nil {
		return nil, err
	}
	for tool, module := range launcher.Tools() {
		if _, ok := image.Find(module, "module-info.class"); ok {
			links = append(links, link{filepath.Join("bin", tool), "java"})
		}
	}
	return links, image.Close()
}

// make replaces a link, but never a file or folder that someone put in its place.
func (l link) make(folder string) error {
	path := filepath.Join(folder, l.name)
	if target, err := os.Readlink(path); err == nil {
		if target == l.target {
			return nil
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.Symlink(l.target, path)
}

// install copies by renaming, which leaves a running bin/java undisturbed.
func install(executable, path string) error {
	source, err := os.Open(executable)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := os.CreateTemp(filepath.Dir(path), ".java-*")
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Chmod(0o755), copied.Close()); err == nil {
		err = os.Rename(copied.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(copied.Name()))
	}
	return nil
}
