package verify_test

import (
	"fmt"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
)

// numbered repeats some code, with # standing for the number of the repeat and + for the next.
func numbered(n int, code string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(code) + "\n")
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	const tooComplex, tooLong = "too complex", "longer than 65535 bytes"
	for _, test := range []struct {
		name, code, want string
		major            uint16
	}{
		{"generous maxima", numbered(8000, "iconst_0, ifeq a#, a#:"), "ok", 49},
		{"many locals and branches", numbered(2000, "iconst_0, wide istore #") + numbered(4000, "iconst_0, ifeq a#, a#:"), "ok", 49},
		{"many handlers", numbered(4000, "a#: iconst_0, istore_0, b#: goto c#, h#: frame | java/lang/Throwable, pop, c#: frame |, catch a# b# h#"), "ok", 69},
		{"many subroutines", numbered(2000, "jsr s#, goto n#, s#: astore_0, ret 0, n#:"), "ok", 49},
		{"the last local and many branches", "iconst_0, wide istore 65534," + numbered(8000, "iconst_0, ifeq a#, a#:"), tooComplex, 49},
		{"the last local and many frames", numbered(5000, "iconst_0, wide istore 65534, frame |"), tooComplex, 69},
		{"many handlers over every store", "a:," + numbered(8000, "fconst_0, fstore_0, iconst_0, istore_0") + "b: return, h: frame | java/lang/Throwable," +
			numbered(60000, "catch a b h"), tooComplex, 69},
		{"subroutines that double", "jsr s0, return," + numbered(40, "s#: astore #, jsr s+, jsr s+, ret #") + "s40: astore 40, ret 40", tooLong, 49},
	} {
		c := classtest.New(test.major, "T", "java/lang/Object")
		c.Method(cf.AccStatic, "run", "()V", c.Code(65535, 65535, test.code+", return"))
		if got := newLoader(t).verdict(c.Bytes()); !strings.Contains(got, test.want) || test.want == "ok" && got != "ok" {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
