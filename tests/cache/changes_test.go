package cache

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// changes returns the files of testdata/changes. Each has the sources of Driver's Subject, and
// those that replace some of them. Lines "before:" and "after:" give options.
func changes(t *testing.T) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/changes/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no changes")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		all[strings.TrimSuffix(filepath.Base(path), ".txtar")] = txtar.Parse(read(t, path))
	}
	return all
}

func commandLineOf(change *txtar.Archive, version string) (arguments []string) {
	for line := range strings.Lines(string(change.Comment)) {
		if options, ok := strings.CutPrefix(line, version+":"); ok {
			arguments = strings.Fields(options)
		}
	}
	if !bytes.Contains(change.Comment, []byte("-Dloaders=")) {
		arguments = append(arguments, "-cp", "classes:"+filepath.Join(scratch, "programs"))
	}
	return append(arguments, "Driver")
}

func TestWhatSavedWorkDependedOnChanges(t *testing.T) {
	t.Parallel()
	for name, change := range changes(t) {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			install := func(version string) []string {
				u.shell(`mkdir -p classes; [ ! -d "$1" ] || cp -r "$1"/. classes`, built(t, name, version))
				return commandLineOf(change, version)
			}
			arguments := install("before")
			before := u.onHotSpot().run(arguments...)
			training := append(arguments, "mixed")
			u.warm(u.onHotSpot().run(training...), "Subject", training...)

			arguments = install("after")
			after := u.onHotSpot().run(arguments...)
			if after.stdout == before.stdout || strings.Contains(before.String(), "java.") {
				t.Fatalf("the program should work at first, and then show the change:\n%v%v", before, after)
			}
			u.expect(after, arguments...)
			u.expect(after, arguments...)
			u.expect(before, install("before")...)
		})
	}
}

// overwrite changes a file in place, and keeps its size and its time.
func overwrite(t *testing.T, path string, contents []byte) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Size() != int64(len(contents)) {
		t.Fatalf("%s would change its size", path)
	}
	must(t, os.WriteFile(path, contents, 0))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func edited(class []byte) []byte {
	return bytes.Replace(class, []byte("first edition"), []byte("later edition"), 1)
}

func jarOfTour(t *testing.T, edit func([]byte) []byte) []byte {
	var file bytes.Buffer
	jar := zip.NewWriter(&file)
	classes, _ := filepath.Glob(built(t, "programs", "Tour*.class"))
	for _, class := range classes {
		entry, err := jar.CreateHeader(&zip.FileHeader{Name: filepath.Base(class), Method: zip.Store})
		must(t, err)
		_, err = entry.Write(edit(read(t, class)))
		must(t, err)
	}
	must(t, jar.Close())
	return file.Bytes()
}

func TestAnEditAtTheSameSizeAndTimeIsNoticed(t *testing.T) {
	t.Parallel()
	for name, install := range map[string]func(u user) (classPath, file string, contents []byte){
		"class": func(u user) (string, string, []byte) {
			u.shell(`cp "$1"/Tour*.class .`, built(u.T, "programs"))
			return ".", "Tour.class", edited(read(u.T, u.path("Tour.class")))
		},
		"jar": func(u user) (string, string, []byte) {
			must(u.T, os.WriteFile(u.path("tour.jar"), jarOfTour(u.T, bytes.Clone), 0o644))
			return "tour.jar", "tour.jar", jarOfTour(u.T, edited)
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			classPath, file, later := install(u)
			first, want := read(t, u.path(file)), u.uncached("-cp", classPath, "Tour")
			u.warm(want, "Tour", "-cp", classPath, "Tour")
			u.fill(want, "-cp", classPath, "Tour")
			changed := want
			changed.stdout = strings.Replace(want.stdout, "first edition", "later edition", 1)
			for range 2 {
				overwrite(t, u.path(file), later)
				u.expect(changed, "-cp", classPath, "Tour")
				overwrite(t, u.path(file), first)
				u.expect(want, "-cp", classPath, "Tour")
			}
		})
	}
}

func TestTheRestStaysUsefulAfterAnEdit(t *testing.T) {
	u := newUser(t)
	u.shell(`cp "$1"/Tour*.class .; cp "$1"/Driver*.class .; cp "$2"/*.class .`, built(t, "programs"), built(t, "inlined-method", "before"))
	want := u.uncached("-cp", ".", "Driver")
	u.warm(want, "Subject", "-cp", ".", "Driver")
	overwrite(t, u.path("Driver.class"), bytes.Replace(read(t, u.path("Driver.class")), []byte("Driver.java"), []byte("Edited.java"), 1))
	log := u.expect(want, "-cp", ".", "Driver")
	if !strings.Contains(log, "adopted Subject.applyAsInt") || strings.Contains(log, "compiled Subject.") {
		t.Errorf("the unchanged class should run on its saved code:\n%s", log)
	}
}

func TestAProgramGainsOnANewClassPath(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Tour")
	jar := jdktest.Tool(t, "jar")
	u.shell(`"$1" cfe tour-1.jar Tour -C "$2" .; mkdir new; cp tour-1.jar new/tour-22.jar`, jar, built(t, "programs"))
	u.warm(want, "Tour", "-jar", "tour-1.jar")
	u.wantText(u.explain("-jar", "new/tour-22.jar"), "starts from the same program's latest entry")
	u.wantText(u.expect(want, "-jar", "new/tour-22.jar"), "adopted Tour.")
}

func TestAnotherBuildOrProcessorHasItsOwnEntry(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	u.fill(want, "Hello")

	executable := read(t, cortado)
	must(t, os.WriteFile(u.path("copy"), executable, 0o755))
	executable[bytes.Index(executable, []byte("Go\x00\x00"))+10] ^= 1 // in the build ID
	must(t, os.WriteFile(u.path("other"), executable, 0o755))
	// A file that a concurrent fork still has open for writing cannot be run.
	u.shell("cp copy same-build; cp other other-build")
	if !u.using(u.path("same-build")).startsFromOwnEntry("Hello") {
		t.Error("a copy of the executable should share its entries")
	}
	other := u.using(u.path("other-build"))
	u.wantText(other.explain("Hello"), "another build of Cortado", "starts from nothing")
	other.fill(want, "Hello")

	u.wantText(u.explain("-Xcortado:basic-cpu", "Hello"), "another kind of processor", "starts from nothing")
	u.fill(want, "-Xcortado:basic-cpu", "Hello")
	if paths := []string{u.entry("Hello"), other.entry("Hello"), u.entry("-Xcortado:basic-cpu", "Hello")}; len(slices.Compact(paths)) != 3 {
		t.Errorf("they share entries: %q", paths)
	}
}

// withOwnJDK gives a user a JDK whose module image is a copy.
func (u user) withOwnJDK(name string) user {
	u.shell(`cp -rs "$1" "$2"; rm "$2/lib/modules"; cp -p "$1/lib/modules" "$2/lib"; chmod -R u+w "$2"`, jdktest.Find(u.T).Original().Home, name)
	return u.with("CORTADO_JDK=" + u.path(name))
}

func TestAChangedJDKIsNoticed(t *testing.T) {
	u := newUser(t)
	const text, other = "For input string", "FOR INPUT STRING"
	want := u.uncached("Tour")
	u.wantText(want.stderr, text)
	changed := want
	changed.stderr = strings.ReplaceAll(want.stderr, text, other)
	twin := u.withOwnJDK("twin")
	image := u.path("twin/lib/modules")
	overwrite(t, image, bytes.ReplaceAll(read(t, image), []byte(text), []byte(other)))

	// The twin has the same size and time. At first the layer lacks the class in which they differ.
	u.fill(u.uncached("Hello"), "Hello")
	for range 2 {
		for range 3 {
			twin.expect(changed, "Tour")
		}
		u.fill(want, "Tour")
	}

	u.shell(`touch "$1"`, image)
	u.wantText(twin.explain("Tour"), "another JDK", "starts from nothing")
	twin.expect(changed, "Tour")
}
