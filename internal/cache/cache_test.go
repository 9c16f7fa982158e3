package cache

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/vm"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFolder(t *testing.T) {
	for _, c := range []struct{ chosen, xdg, home, want string }{
		{"", "", "", ""},
		{"off", "/x", "/h", ""},
		{"here", "/x", "/h", "here"},
		{"", "/x", "/h", "/x/cortado"},
		{"", "relative", "/h", "/h/.cache/cortado"},
	} {
		environment := map[string]string{"CORTADO_CACHE": c.chosen, "XDG_CACHE_HOME": c.xdg, "HOME": c.home}
		if got := Folder(func(name string) string { return environment[name] }); got != c.want {
			t.Errorf("%v gives %q", c, got)
		}
	}
}

func TestOnlyThisUserAndRootAreTrusted(t *testing.T) {
	me := uint32(os.Geteuid())
	for _, c := range []struct {
		owner, mode uint32
		want        error
	}{{me, 0o600, nil}, {0, 0o755, nil}, {me + 1, 0o600, ErrNotPrivate}, {me, 0o620, ErrNotPrivate}, {0, 0o1777, ErrNotPrivate}} {
		if got := checkPrivate(&unix.Stat_t{Uid: c.owner, Mode: c.mode}); !errors.Is(got, c.want) {
			t.Errorf("owner %d and mode %o give %v", c.owner, c.mode, got)
		}
	}
}

func TestBuildsAreToldApartWithOrWithoutAnID(t *testing.T) {
	executable, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	identify := func(contents []byte) uint64 {
		path := filepath.Join(t.TempDir(), "build")
		must(t, os.WriteFile(path, contents, 0o600))
		identity, err := identifyBuild(path)
		must(t, err)
		return identity
	}
	if identify(executable[:8192]) != identify(executable[:4096]) {
		t.Error("the go command's build ID was not recognised, so each start would read the whole executable")
	}
	withoutID := make([]byte, 10_000)
	before := identify(withoutID)
	if withoutID[9000]++; identify(withoutID) == before {
		t.Error("a change after the first page was missed")
	}
}

// newEntries returns a way to get each run's Entry, and the path of the module image.
func newEntries(t *testing.T) (entry func(application string) *Entry, image string) {
	home, folder := t.TempDir(), filepath.Join(t.TempDir(), "new", "cache")
	image = filepath.Join(home, "lib", "modules")
	must(t, os.Mkdir(filepath.Dir(image), 0o700))
	must(t, os.WriteFile(image, []byte("an image"), 0o600))
	return func(application string) *Entry {
		return &Entry{Folder: folder, JDKHome: home, Application: application}
	}, image
}

func open(t *testing.T, e *Entry) *layer.Layer {
	l := e.Open(1)
	if l != nil {
		t.Cleanup(func() { must(t, l.Close()) })
	}
	return l
}

func TestAnApplicationStartsFromTheBootLayer(t *testing.T) {
	entry, _ := newEntries(t)
	first := entry("a")
	if open(t, first) != nil || !first.CanSave() {
		t.Fatal("a new cache should be empty and writable")
	}
	first.Save(&layer.Contents{}, true)
	first.Save(&layer.Contents{}, false)
	second := entry("a")
	if own, boot := open(t, second), open(t, entry("b")); own.Title != "a" || own.IsBoot || !boot.IsBoot || own.Recheck {
		t.Errorf("opened %+v and %+v", own, boot)
	}
	if second.Discard(); !open(t, entry("a")).IsBoot {
		t.Error("the discarded layer is still there")
	}
}

func TestAProgramStartsFromItsLatestLayerOnANewClassPath(t *testing.T) {
	entry, _ := newEntries(t)
	for age, title := range []string{"org.Runner /new", "org.Runner /old", "/a/booter-17.jar /a/booter-17.jar", "Main one", BootTitle} {
		e := entry(title)
		open(t, e)
		e.Save(&layer.Contents{}, false)
		must(t, os.Chtimes(e.path(title), time.Time{}, time.Now().Add(-time.Duration(age)*time.Minute)))
	}
	for title, want := range map[string]string{
		"org.Runner /old": "org.Runner /old", "org.Runner /third": "org.Runner /new", "org.Other /new": BootTitle,
		"/b/booter-2048.jar /b/booter-2048.jar": "/a/booter-17.jar /a/booter-17.jar", "Main two": BootTitle,
	} {
		if got := open(t, entry(title)).Title; got != want {
			t.Errorf("%s starts from %s, want %s", title, got, want)
		}
	}
}

func TestALayerOfTwoImagesIsRecheckedForBoth(t *testing.T) {
	entry, image := newEntries(t)
	twins, twin := newEntries(t)
	for _, path := range []string{image, twin} {
		must(t, os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
	}
	original, other := entry("a"), twins("a")
	other.Folder = original.Folder
	open(t, original)
	original.Save(&layer.Contents{}, false)
	if !open(t, other).Recheck {
		t.Error("another image with the same size and time is trusted")
	}
	if other.Save(&layer.Contents{}, false); !open(t, entry("a")).Recheck {
		t.Error("what the other image added is trusted")
	}
}

func TestALayerAboveTheLimitDisplacesNothing(t *testing.T) {
	entry, _ := newEntries(t)
	e, large := entry("a"), &layer.Contents{}
	e.Limit, large.Sections[layer.Meta] = 100_000, make([]byte, 100_000)
	open(t, e)
	e.Save(&layer.Contents{}, true)
	e.Save(large, false)
	if files, err := Survey(e.Folder, e.summary.Identity); err != nil || len(files) != 1 || files[0].Title != BootTitle {
		t.Errorf("left %+v, %v", files, err)
	}
}

func TestTrimKeepsTheNewestThatFitAndAllThatIsForeign(t *testing.T) {
	foreign := []string{"a.layer", "film.partial", "0123-4567.layer", layerName(1, 2) + ".txt"}
	for seed := range uint64(30) {
		random, folder := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		put := func(name string, size int, age time.Duration) {
			must(t, os.WriteFile(filepath.Join(folder, name), make([]byte, size), 0o600))
			must(t, os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Now().Add(-age)))
		}
		for _, name := range foreign {
			put(name, 5000, 100*time.Hour)
		}
		beingWritten := layerName(0, 0) + ".1" + partialExtension
		put(beingWritten, 0, 0)
		put(layerName(0, 0)+".2"+partialExtension, 1, 2*abandonedAfter)
		limit, total, want := 1000+random.IntN(5000), 0, append(slices.Clone(foreign), beingWritten)
		for age := range 10 {
			name, size := layerName(random.Uint64(), random.Uint64()), 1+random.IntN(1000)
			put(name, size, time.Duration(age+1)*time.Hour)
			if total += size; total <= limit {
				want = append(want, name)
			}
		}
		must(t, Trim(folder, int64(limit)))
		got, _ := filepath.Glob(filepath.Join(folder, "*"))
		for i := range got {
			got[i] = filepath.Base(got[i])
		}
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("seed %d left %q, want %q", seed, got, want)
		}
	}
}

func TestDescribeLeavesOutArgumentsAndProperties(t *testing.T) {
	t.Chdir("/")
	options := &vm.Options{Properties: []vm.Property{
		{Key: "sun.java.command", Value: "Main --password=1"}, {Key: "password", Value: "2"},
		{Key: "java.class.path", Value: "classes:lib/a.jar"}, {Key: "jdk.module.path", Value: "mods"},
	}}
	if got, want := Describe(options), "Main classes /lib/a.jar jdk.module.path=mods"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
