package verify_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

var (
	mutantCount = flag.Int("mutants", 12000, "how many damaged classes to compare with HotSpot")
	mutantSeed  = flag.Uint64("seed", 1, "the seed of the random tests")
)

// samples compiles testdata/Sample.java as it is, and without its modern part as
// an old class too. It returns the classes and the folder with the modern ones.
func samples(t testing.TB) (classes [][]byte, dir string) {
	source := string(readFile(t, "testdata", "Sample.java"))
	old, _, _ := strings.Cut(strings.ReplaceAll(source, "Sample", "Old"), "// Modern part.")
	dir = jdktest.Compile(t, map[string]string{"Sample.java": source, "Old.java": old + "}"}, "-g", "-parameters")
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".class") {
			classes = append(classes, readFile(t, dir, entry.Name()))
		}
	}
	for _, major := range []byte{45, 49, 50} {
		data := readFile(t, dir, "Old.class")
		data[7] = major
		classes = append(classes, data)
	}
	return classes, dir
}

// mutant damages a class anywhere, or in the code of one method.
func mutant(r *rand.Rand, data []byte) []byte {
	file, err := cf.Parse(data, cf.Options{})
	if err != nil {
		panic(err)
	}
	if m := file.Methods[r.IntN(len(file.Methods))]; m.Code != 0 && r.IntN(2) == 0 {
		start := int(m.Code) + 8
		return classtest.Mutate(r, data, start, start+len(cf.ReadCode(data, m.Code).Bytecode))
	}
	return classtest.Mutate(r, data, 0, len(data))
}

// linkerFault matches what HotSpot refuses for reasons that are not the verifier's or the parser's.
var linkerFault = regexp.MustCompile(`^java.lang.(IncompatibleClassChange|IllegalAccess|ClassCircularity|Linkage)Error|^java.lang.SecurityException`)

func TestDamagedClassesMatchHotSpot(t *testing.T) {
	originals, dir := samples(t)
	r := rand.New(rand.NewPCG(*mutantSeed, 0))
	classes := make([][]byte, *mutantCount)
	for i := range classes {
		switch original := originals[r.IntN(len(originals))]; i % 8 {
		case 0:
			classes[i] = mutant(r, rules[r.IntN(len(rules))].class(versions[r.IntN(len(versions))]))
		case 1:
			classes[i] = mutant(r, finallyClass(r, 2))
		default:
			classes[i] = mutant(r, original)
		}
	}
	l := newLoader(t)
	l.addClasses(t, dir)
	var accepted, lenient, otherClass, otherWords int
	for i, want := range askHotSpot(t, "link", dir, classes) {
		got := l.fresh().verdict(classes[i])
		gotClass, _, _ := strings.Cut(got, ":")
		switch {
		case got == "ok" && want == "ok":
			accepted++
		case got == want || linkerFault.MatchString(want):
		case want == "ok", got == "ok" && classes[i][7] > 50:
			t.Errorf("mutant %d:\n got %s\nwant %s", i, got, want)
		case got == "ok":
			// We analyse each call of a subroutine by itself, and so accept a little more old code.
			lenient++
		case !strings.HasPrefix(want, gotClass):
			otherClass++
		default:
			otherWords++
		}
	}
	// One damaged byte often breaks several rules, and we do not always meet the same one first.
	summary := fmt.Sprintf("of %d mutants both accept %d and only we accept %d; the error's class differs for %d and its words for %d",
		len(classes), accepted, lenient, otherClass, otherWords)
	if n := len(classes); accepted < n/10 || lenient > n/2000 || otherClass > n/1000 || otherWords > n/30 {
		t.Error(summary)
	}
	t.Log(summary)
}

// FuzzVerify checks that nothing panics, and that what verifies can be analysed for compiling.
func FuzzVerify(f *testing.F) {
	for _, r := range rules {
		f.Add(r.class(49))
		f.Add(r.class(69))
	}
	for seed := range uint64(8) {
		f.Add(finallyClass(rand.New(rand.NewPCG(seed, 0)), 2))
	}
	l := newLoader(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if verdict := l.fresh().verdict(data); verdict != "ok" && !strings.HasPrefix(verdict, "java.lang.") {
			t.Errorf("not a Java error: %s", verdict)
		}
	})
}
