package classfile_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
)

func TestDescriptors(t *testing.T) {
	const descriptor = "(J[[DLa/b)c;Z)[Ljava/lang/String;"
	equal(t, "params", slices.Collect(cf.Params(descriptor)), []string{"J", "[[D", "La/b)c;", "Z"})
	equal(t, "result", cf.Result(descriptor), "[Ljava/lang/String;")
	equal(t, "count", cf.ParamCount(descriptor), 4)
	equal(t, "slots", cf.ParamSlots(descriptor), 5)
	equal(t, "spelling", cf.JavaMethod("p/C", "m", descriptor), "java.lang.String[] p.C.m(long, double[][], a.b)c, boolean)")
	equal(t, "spelling without a class", cf.JavaMethod("", "m", "()V"), "void m()")
	slots := 0
	equal(t, "allocations", testing.AllocsPerRun(10, func() {
		for param := range cf.Params(descriptor) {
			slots += cf.KindOf(param).Slots()
		}
	}), 0)
}

func TestModifiedUTF8RoundTrips(t *testing.T) {
	equal(t, "encoding", cf.EncodeUTF16([]uint16{0, 'a', 0x7ff, 0xd800}), "\xc0\x80a\xdf\xbf\xed\xa0\x80")
	r := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		units := make([]uint16, r.IntN(30))
		for i := range units {
			units[i] = uint16(r.Uint32()) >> r.IntN(17)
		}
		text := cf.EncodeUTF16(units)
		equal(t, "decoded", cf.DecodeUTF16(text), units)
		c := newClass(69)
		c.UTF8(text)
		if _, err := cf.Parse(c.Bytes(), cf.Options{}); err != nil || strings.Contains(text, "\x00") {
			t.Fatalf("%q: %v", text, err)
		}
	}
}
