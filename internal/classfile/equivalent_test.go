package classfile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// compileVersions compiles classes A and B, each on one line, with the given members.
func compileVersions(t *testing.T, common string, members ...string) (files []*cf.File) {
	t.Helper()
	dir := jdktest.Compile(t, map[string]string{
		"A.java": "class A { " + members[0] + " } " + common,
		"B.java": "class B { " + members[1] + " }",
	}, "-g")
	for _, name := range []string{"A", "B"} {
		data, err := os.ReadFile(filepath.Join(dir, name+".class"))
		if err != nil {
			t.Fatal(err)
		}
		file, err := cf.Parse(data, cf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func methodNamed(file *cf.File, name string) cf.Member {
	return file.Methods[slices.IndexFunc(file.Methods, func(m cf.Member) bool { return file.Pool.UTF8(m.Name) == name })]
}

func TestSameCode(t *testing.T) {
	const busy = `try { return switch (i) { case 1 -> "one".length(); case 9 -> new long[2][3].length; default -> (int) Math.max(1e9, 5L << 40); }; }` +
		` catch (Error e) { return java.util.List.of(String.class).size(); }`
	cases := []struct {
		name, a, b string
		same       bool
	}{
		{"renumbered", busy, busy, true},
		{"text", busy, strings.Replace(busy, "one", "two", 1), false},
		{"number", busy, strings.Replace(busy, "1e9", "2e9", 1), false},
		{"key", busy, strings.Replace(busy, "case 9", "case 8", 1), false},
		{"callee", busy, strings.Replace(busy, "max", "min", 1), false},
		{"handler", busy, strings.Replace(busy, "Error", "Exception", 1), false},
		{"variable", "int x = i; return x;", "int y = i; return y;", false},
		{"callSite", `return ("" + i).length();`, `return ("" + i).length();`, false},
		{"line", "return i;", "\nreturn i;", false},
	}
	a, b := "", `static Object shift() { return new Object[] {"first", 1.5f, Thread.class}; } `
	for _, c := range cases {
		a += "static int " + c.name + "(int i) { " + c.a + " } "
		b += "static int " + c.name + "(int i) { " + c.b + " } "
	}
	files := compileVersions(t, "", a, b)
	for _, c := range cases {
		x, y := cf.ReadCode(files[0].Data, methodNamed(files[0], c.name).Code), cf.ReadCode(files[1].Data, methodNamed(files[1], c.name).Code)
		if c.same && bytes.Equal(x.Bytecode, y.Bytecode) {
			t.Errorf("%s: the constants have the same numbers", c.name)
		}
		if cf.SameCode(files[0].Pool, x, files[1].Pool, y) != c.same || cf.SameCode(files[1].Pool, y, files[0].Pool, x) != c.same {
			t.Errorf("%s: want %v", c.name, c.same)
		}
	}
}

// Renumbering one class's annotations into another's pool must give what the compiler wrote there.
func TestRenumberAnnotations(t *testing.T) {
	const imports = "java.lang.annotation."
	const note = `@` + imports + `Retention(` + imports + `RetentionPolicy.RUNTIME) @` + imports + `Target({` + imports + `ElementType.TYPE_USE, ` +
		imports + `ElementType.METHOD, ` + imports + `ElementType.PARAMETER}) @interface N { ` +
		`String s() default ""; long n() default 0; Class<?> c() default void.class; Thread.State[] e() default {}; Deprecated d() default @Deprecated; }`
	const method = `@N(s = "x", n = 7, c = int[].class, e = {Thread.State.NEW, Thread.State.BLOCKED}, d = @Deprecated(since = "1")) ` +
		`<@N(n = 1) T extends @N(n = 2) Number> java.util.List<@N(s = "y") T[]> m(int plain, @N(n = 3) T t) throws @N Error { return null; }`
	files := compileVersions(t, note, method, `double shift = 2.5; `+method)
	from, to := files[0].Pool, files[1].Pool
	for _, name := range []string{cf.AttrRuntimeVisibleAnnotations, cf.AttrRuntimeVisibleParameterAnnotations, cf.AttrRuntimeVisibleTypeAnnotations} {
		body, _ := from.Attribute(methodNamed(files[0], "m").Attributes, name)
		want, _ := to.Attribute(methodNamed(files[1], "m").Attributes, name)
		got := cf.RenumberAnnotations(name, body, func(index cf.Index) (found cf.Index) {
			for int(found) < to.Len() && !bytes.Equal(to.Literal(found), from.Literal(index)) {
				found++
			}
			return found
		})
		if bytes.Equal(body, want) || !bytes.Equal(got, want) {
			t.Errorf("%s: %x became %x, want %x", name, body, got, want)
		}
	}
}

func FuzzRenumberAnnotations(f *testing.F) {
	f.Add([]byte("\x00\x01\x00\x05\x00\x01\x00\x06[\x00\x02e\x00\x07\x00\x08@\x00\x09\x00\x00"))
	f.Add([]byte("\x00\x01\x40\x00\x01\x00\x00\x00\x09\x00\x01\x01\x03\x00\x00\x05\x00\x00"))
	f.Fuzz(func(t *testing.T, body []byte) {
		invert := func(index cf.Index) cf.Index { return ^index }
		for _, name := range []string{
			cf.AttrRuntimeVisibleAnnotations, cf.AttrRuntimeVisibleParameterAnnotations, cf.AttrRuntimeVisibleTypeAnnotations, cf.AttrAnnotationDefault,
		} {
			if back := cf.RenumberAnnotations(name, cf.RenumberAnnotations(name, body, invert), invert); !bytes.Equal(back, body) {
				t.Errorf("%s: %x came back as %x", name, body, back)
			}
		}
	})
}
