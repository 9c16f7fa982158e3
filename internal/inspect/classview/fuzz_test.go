package classview

import (
	"encoding/json"
	"errors"
	"fmt"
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

func seeds(t testing.TB) [][]byte {
	return jdktest.Classes(t, "java/util/function/Predicate", "java/util/concurrent/ConcurrentHashMap$MapEntry", "java/text/Normalizer$Form")
}

func TestMutantsCanBeShown(t *testing.T) { classtest.CheckMutants(t, seeds(t), 1000, checkShowable) }

func FuzzShow(f *testing.F) { classtest.Fuzz(f, seeds(f), checkShowable) }
