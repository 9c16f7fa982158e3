package classview

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// checkShowable shows a class whose code has not been verified, and reports whether it is one.
func checkShowable(t *testing.T, data []byte) bool {
	file, err := classfile.Parse(data, classfile.Options{})
	if err != nil {
		return false
	}
	c, err := Describe(file, "test")
	if err != nil {
		t.Fatal(err)
	}
	var text, encoded strings.Builder
	p := report.NewPrinter(&text)
	c.Print(p, Sections{Pool: true, Structure: true, Code: true})
	if err := errors.Join(p.Flush(), report.WriteJSON(&encoded, c)); err != nil || !json.Valid([]byte(encoded.String())) {
		t.Fatalf("%v in %s", err, &encoded)
	}
	if strings.ContainsFunc(text.String()+encoded.String(), func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		t.Errorf("there is an unprintable character in %q", &text)
	}
	for _, constant := range c.Pool.Constants {
		if !strings.Contains(text.String(), fmt.Sprintf("#%d %s ", constant.Index, constant.Tag)) {
			t.Errorf("no tree has #%d:\n%s", constant.Index, &text)
		}
	}
	return true
}

func seeds(t testing.TB) (files [][]byte) {
	image := jdktest.Image(t)
	for _, name := range []string{"java/util/function/Predicate", "java/util/concurrent/ConcurrentHashMap$MapEntry", "java/text/Normalizer$Form"} {
		data, _, err := image.Class(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, slices.Clone(data))
	}
	return files
}

func TestMutantsCanBeShown(t *testing.T) {
	random, shown := rand.New(rand.NewPCG(1, 2)), 0
	for _, data := range seeds(t) {
		for range 1000 {
			if checkShowable(t, classtest.Mutate(random, data, 0, len(data))) {
				shown++
			}
		}
	}
	if shown < 500 {
		t.Errorf("only %d mutants were classes", shown)
	}
}

func FuzzShow(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkShowable(t, data) })
}
