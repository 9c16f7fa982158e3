package cache

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestOutputOrderAndErrorsAreTheSame(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Tour")
	if hotspot := u.onHotSpot().run("Tour"); want.String() != hotspot.String() {
		t.Fatalf("without a cache:\n%vHotSpot:\n%v", want, hotspot)
	}
	u.warm(want, "Tour", "Tour")
	u.fill(want, "Tour")
}

func TestThreadsRaceForSavedClasses(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Race")
	// The second run has the most to race for: the third starts with java.base's classes loaded.
	for range 3 {
		must(t, os.RemoveAll(u.cache))
		u.fill(want, "Race")
	}
}

func TestIdentityHashesAreTheSame(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hashes")
	u.fill(want, "Hashes")
	u.fill(want, "Hashes")
}

// One entry serves all these options, so each must be able to start from what any other left.
func TestOptionsOfTheVMShareAnEntry(t *testing.T) {
	t.Parallel()
	options := []string{
		"-Xint", "-Xmx8m", "-Xmx20g", "-Xss200k", "-esa", "-Xverify:all", "--enable-preview", "-Xcortado:gc-stress=200",
		"-Xcortado:eager", "-Xcortado:library-linkage",
	}
	for _, first := range options {
		t.Run(first, func(t *testing.T) {
			u := newUser(t)
			want := u.uncached("Tour")
			u.fill(want, first, "Tour")
			if logs := u.expect(want, "Tour") + u.expect(want, "Tour"); !strings.Contains(logs, " Tour.") {
				t.Errorf("the optimiser no longer sees hot code:\n%s", logs)
			}
			u.expect(want, first, "Tour")
		})
	}
}

func TestSurroundingsAreEachRunsOwn(t *testing.T) {
	u := newUser(t)
	u.shell(`mkdir one two; cp "$1"/Surroundings.class one; cp "$1"/Surroundings.class two`, built(t, "programs"))
	one, two := u.with("SETTING=one", "TZ=Asia/Tokyo"), u.with("SETTING=two", "TZ=America/Lima", "LC_ALL=C")
	one.folder, two.folder = u.path("one"), u.path("two")
	first := []string{"-Dsetting=one", "-Duser.language=tr", "-Duser.home=/one", "-XX:ActiveProcessorCount=3", "-ea", "-esa",
		"-Djava.lang.Integer.IntegerCache.high=1000", "-cp", ".", "Surroundings"}
	second := []string{"-Dsetting=two", "-Djava.io.tmpdir=/two", "-Dfile.encoding=ISO-8859-1", "-XX:ActiveProcessorCount=5", "-cp", ".", "Surroundings"}
	wantFirst, wantSecond := one.onHotSpot().run(first...), two.onHotSpot().run(second...)
	one.fill(wantFirst, first...)
	if one.entry(first...) != two.entry(second...) {
		t.Fatal("the two runs should share an entry")
	}
	two.fill(wantSecond, second...)
	one.expect(wantFirst, first...)
}

func TestSeedsAreEachRunsOwn(t *testing.T) {
	u := newUser(t)
	u.fill(u.uncached("Surroundings"), "Surroundings")
	var runs [][]string
	for range 6 {
		runs = append(runs, strings.Split(strings.TrimSpace(u.run("Surroundings", "random").stdout), "\n"))
	}
	if len(runs[0]) != 6 {
		t.Fatalf("the program printed %q", runs[0])
	}
	for i, value := range runs[1] {
		if !slices.ContainsFunc(runs[2:], func(run []string) bool { return run[i] != value }) {
			t.Errorf("line %d is %s in every run", i+1, value)
		}
	}
}

func TestModuleOptionsAreEachRunsOwn(t *testing.T) {
	u := newUser(t)
	plain := u.onHotSpot().run("Modules")
	u.fill(plain, "Modules")
	for _, option := range []string{
		"--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "--add-modules=java.se",
		"--limit-modules=java.logging", "--enable-native-access=ALL-UNNAMED", "-Xbootclasspath/a:" + built(t, "programs"),
	} {
		want := u.onHotSpot().run("-Xshare:off", option, "Modules")
		if want.stdout == plain.stdout {
			t.Fatalf("%s changes nothing", option)
		}
		u.fill(want, option, "Modules")
		u.expect(plain, "Modules")
	}
}

func TestTheProgramsDataIsNotStored(t *testing.T) {
	const text, number = "correct-horse-battery-", 0x1b2c_3d4e_5f60_7180
	u := newUser(t).with("SECRET=" + text)
	arguments := []string{"--add-opens=java.base/java.lang=ALL-UNNAMED", "-Dnumber=" + strconv.Itoa(number), "Secrets", text + "argument"}
	want := u.uncached(arguments...)
	u.warm(want, "Secrets", arguments...)
	u.fill(want, arguments...)
	if !bytes.Contains(read(t, u.entry(arguments...)), []byte("InLoader")) {
		t.Fatal("the entry should have the literals of the class path, in a form that this test can find")
	}
	for _, path := range u.files() {
		contents, err := os.ReadFile(path)
		must(t, err)
		for _, after := range bytes.Split(contents, []byte(text))[1:] {
			t.Errorf("%s has the secret before %q", path, after[:10])
		}
		for i, holder := range []string{"a static field", "a record", "a box"} {
			if bytes.Contains(contents, binary.LittleEndian.AppendUint64(nil, uint64(number+i))) {
				t.Errorf("%s has the number in %s", path, holder)
			}
		}
	}
}
