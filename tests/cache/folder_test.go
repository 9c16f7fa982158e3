package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTheFolderFollowsTheEnvironment(t *testing.T) {
	u := newUser(t).withCache("")
	want := u.uncached("Hello")
	u.shell("mkdir home")
	for folder, u := range map[string]user{
		"home/.cache/cortado": u.with("HOME="+u.path("home"), "XDG_CACHE_HOME="),
		"xdg/cortado":         u.with("HOME=/absent", "XDG_CACHE_HOME="+u.path("xdg")),
	} {
		u.cache = u.path(folder)
		u.using("sh", "-c", `umask 0; exec "$@"`, "sh", cortado).fill(want, "Hello")
		for _, path := range append(u.files(), u.cache) {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s is not private: %v, %v", path, info.Mode(), err)
			}
		}
	}
}

func TestThereNeedBeNoFolder(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	for reason, u := range map[string]user{
		"CORTADO_CACHE is off": u.withCache("off").with("HOME="+u.folder, "XDG_CACHE_HOME="),
		"names a folder":       u.using("env", "-u", "HOME", "-u", "XDG_CACHE_HOME", "-u", "CORTADO_CACHE", cortado),
		"not a directory":      u.withCache("/dev/null/cache"),
	} {
		u.expect(want, "Hello")
		u.wantText(u.explain("Hello"), reason)
	}
	if left, err := os.ReadDir(u.folder); err != nil || len(left) > 0 {
		t.Errorf("the runs left %v, %v", left, err)
	}
}

// adopts reports whether Tour runs on saved code.
func (u user) adopts(want outcome) bool {
	return strings.Contains(u.expect(want, "Tour"), "adopted Tour.")
}

func TestWhatOthersCouldHaveWrittenIsNotUsed(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Tour")
	u.warm(want, "Tour", "Tour")
	u.shell("mv cache original")
	for change, reason := range map[string]string{
		"chmod g+w cache":   "another user",
		"chmod 1777 cache":  "another user",
		"chmod g+w cache/*": "another user",
		"chmod o+w cache/*": "another user",
		`for f in cache/*; do ln -sf "../original/${f#*/}" $f; done`: "does not find",
		`for f in cache/*; do rm $f; mkfifo $f; done`:                "does not find",
	} {
		u.shell("rm -rf cache; cp -a original cache; " + change)
		u.wantText(u.explain("Tour"), reason)
		if u.adopts(want) {
			t.Errorf("saved code ran after %s", change)
		}
	}
	u.shell("rm -rf cache; mkdir -m 777 cache")
	if u.expect(want, "Tour"); len(u.files()) > 0 {
		t.Errorf("a run wrote %q into a shared folder", u.files())
	}
}

// afterMounting gives each run a mount namespace of its own, set up by a script.
func (u user) afterMounting(script string) user {
	return u.using("unshare", "--map-root-user", "--mount", "sh", "-ec", script+`; exec "$@"`, "sh", cortado)
}

func TestAReadOnlyCacheIsUsed(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Tour")
	u.warm(want, "Tour", "Tour")
	readOnly := u.afterMounting("mount --bind cache cache; mount -o remount,bind,ro cache")
	u.wantText(readOnly.explain("Tour"), "starts from its own entry", "read-only file system")
	if !readOnly.adopts(want) {
		t.Error("no saved code ran")
	}
	readOnly.expect(u.uncached("Hello"), "Hello")
	u.shell("truncate -s 5000 cache/*")
	readOnly.expect(want, "Tour")
}

func TestANoexecCacheIsPassedOver(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	u.shell("mkdir -m 700 cache")
	noexec := u.afterMounting("mount --bind cache cache; mount -o remount,bind,noexec cache")
	for range 3 {
		noexec.expect(want, "Hello")
	}
	u.wantText(noexec.explain("Hello"), "noexec", "starts from nothing")
}

func TestAFullDisk(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	u.expect(want, "Hello")
	smallest := slices.Min([]int{len(read(t, u.files()[0])), len(read(t, u.files()[1]))})
	// There is room for nothing, or for the boot layer alone.
	for layers, size := range []int{4096, smallest + smallest/8} {
		script := `mount -t tmpfs -o mode=700,size=$2 tmpfs cache; for run in 1 2 3; do "$1" Hello; done; ls cache | wc -l; "$1" cache`
		got := u.using("unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh").run(cortado, strconv.Itoa(size))
		if !strings.HasPrefix(got.stdout, strings.Repeat(want.stdout, 3)+strconv.Itoa(layers)+"\n") || strings.Contains(got.stdout, "not used") || got.stderr != "" {
			t.Errorf("on a disk of %d bytes:\n%v", size, got)
		}
	}
}

// An image keeps its files' contents and whole seconds of their times, and gives them new inodes.
func TestACacheFilledInAnImageBuildWorks(t *testing.T) {
	u := newUser(t).withOwnJDK("jdk")
	u.shell(`cp "$1" cortado`, cortado)
	u = u.using(u.path("cortado"))
	want := u.uncached("Tour")
	u.warm(want, "Tour", "Tour")
	u.fill(want, "Tour")
	u.shell(`tar --format=ustar -cf image.tar cortado cache jdk/lib/modules; rm -r cortado cache jdk/lib/modules; tar -xf image.tar`)
	container := u.using("unshare", "--map-root-user", "--mount", "sh", "-ec", `mount --bind "$PWD" "$PWD"; mount -o remount,bind,ro "$PWD"; exec "$@"`,
		"sh", u.path("cortado"))
	if !container.adopts(want) {
		t.Errorf("no saved code ran:\n%s", container.explain("Tour"))
	}
}

func TestTheLeastRecentlyUsedGoesFirst(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	job := func(name string) []string { return []string{"-cp", name + ":" + built(t, "programs"), "Hello"} }
	for _, name := range []string{"used", "unused"} {
		u.fill(want, job(name)...)
	}
	used, unused := u.entry(job("used")...), u.entry(job("unused")...)
	u.shell(`touch -d '1 hour ago' cache/*; touch -d '3 hours ago' "$1"; touch -d '2 hours ago' "$2"`, used, unused)
	u.expect(want, job("used")...)

	size := func() (total int) {
		for _, path := range u.files() {
			total += len(read(t, path))
		}
		return total
	}
	limit := size() + len(read(t, unused))/2
	u.with("CORTADO_CACHE_LIMIT="+strconv.Itoa(limit)).fill(want, job("new")...)
	if files := u.files(); size() > limit || !slices.Contains(files, used) || slices.Contains(files, unused) {
		t.Errorf("%d bytes of %d are left in %q; %s was used last and %s first", size(), limit, files, used, unused)
	}

	u.with("CORTADO_CACHE_LIMIT=1m").expect(want, job("too large")...)
	if size() > 1<<20 {
		t.Errorf("%q are left under a limit of a megabyte", u.files())
	}
	u.wantText(u.with("CORTADO_CACHE_LIMIT=lots").run("Hello").String(), `CORTADO_CACHE_LIMIT is "lots"`, "exit code 1")
}

func TestTheCommand(t *testing.T) {
	u := newUser(t)
	u.wantText(u.run("cache").String(), "0 files", "1024.0 MB", "exit code 0")
	u.wantText(u.explain("Hello"), "does not find its own entry", "starts from nothing")
	want := u.uncached("Hello")
	u.fill(want, "Hello")
	u.expect(want, "-Xcortado:basic-cpu", "-cp", "\x1b[2J:"+built(t, "programs"), "Hello")
	foreign := []string{filepath.Join(u.cache, "notes.layer"), filepath.Join(u.cache, "unpacked"), filepath.Join(u.cache, "video.partial")}
	u.shell(`cd cache; mkdir -p unpacked/photos "unpacked/$1"; echo data | tee unpacked/photos/a "unpacked/$1/a"
		touch -d '1 year ago' notes.layer video.partial`, strings.Repeat("ab", 16))

	list := u.run("cache", "list").stdout
	u.wantText(list, "4 files", "Unpacked", "the class library", "Hello "+built(t, "programs"), "another kind of processor")
	if strings.Contains(list, "\x1b") {
		t.Errorf("the list has a control character: %q", list)
	}
	u.wantText(u.explain("java", "Hello", "an argument"), "starts from its own entry")
	u.wantText(u.explain("javac", "Absent.java"), "jdk.compiler", "starts from the class library's entry")
	u.wantText(u.explain("-Xint", "-verbose:class", "-p", "lib", "Hello"), "optimised code is not used", "not linked beforehand", "resolved anew")

	u.wantText(u.run("cache", "clean", "--unusable").stdout, "Removed 2 files")
	u.wantSound()
	u.wantText(u.with("CORTADO_JDK=/absent").run("cache", "clean").stdout, "Removed 2 files")
	if !slices.Equal(u.files(), foreign) {
		t.Errorf("%q are left, and not %q", u.files(), foreign)
	}

	u.shell(`[ "$(ls cache/unpacked)" = photos ]`)

	for line, answer := range map[string]string{
		"--help": "Usage: cortado cache", "explain --help": "Usage: cortado cache", "clean --help": "Usage: cortado cache",
		"sweep": `no action "sweep"`, "explain": "needs a command line", "clean all": `does not take "all"`, "explain -Xnothing A": "-Xnothing",
	} {
		got := u.run(append([]string{"cache"}, strings.Fields(line)...)...)
		if u.wantText(got.String(), answer); (got.code == 0) != strings.HasSuffix(line, "--help") {
			t.Errorf("cortado cache %s has the exit code %d", line, got.code)
		}
	}
}
