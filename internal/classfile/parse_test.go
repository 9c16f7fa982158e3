package classfile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/classfile/classtest"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

func newClass(major uint16) *classtest.Class { return classtest.New(major, "T", "java/lang/Object") }

func TestOptions(t *testing.T) {
	preview, badName := newClass(cf.NewestMajor), newClass(cf.NewestMajor)
	preview.Minor = cf.PreviewMinor
	badName.Field(0, "a.b", "I")
	for _, test := range []struct {
		class   *classtest.Class
		options cf.Options
		want    string
	}{
		{preview, cf.Options{Preview: true}, ""},
		{preview, cf.Options{Name: "T"}, "java.lang.UnsupportedClassVersionError: Preview features are not enabled for T"},
		{badName, cf.Options{Trusted: true}, ""},
		{badName, cf.Options{}, `java.lang.ClassFormatError: Illegal field name "a.b" in class T`},
		{newClass(69), cf.Options{Name: "p/U"}, "java.lang.NoClassDefFoundError: p/U (wrong name: T)"},
	} {
		_, err := cf.Parse(test.class.Bytes(), test.options)
		if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%+v: got %v, want %q", test.options, err, test.want)
		}
	}
}

func TestAttributesNewerThanTheClassAreHidden(t *testing.T) {
	c := newClass(52)
	c.Attributes = append(c.Attributes, c.Attribute(cf.AttrNestHost, classtest.U2(999)))
	file, err := cf.Parse(c.Bytes(), cf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "nest host", file.Pool.NestHost(file.Attributes), 0)
}

// seeds returns small classes of the JDK that have most kinds of attribute between them.
func seeds(t testing.TB) [][]byte {
	return jdktest.Classes(t, "java/util/Optional", "java/lang/constant/ConstantDesc", "jdk/net/UnixDomainPrincipal", "java/util/Collections$1", "java/lang/Deprecated")
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for _, data := range seeds(t) {
		for n := range data {
			var fault *cf.Error
			if _, err := cf.Parse(data[:n:n], cf.Options{}); !errors.As(err, &fault) || fault.Class != cf.ClassFormatError {
				t.Fatalf("%d of %d bytes: %v", n, len(data), err)
			}
		}
	}
}

// explore uses every view of a class, if it parses, and reports whether it did. Nothing may panic.
func explore(t *testing.T, data []byte) bool {
	f, err := cf.Parse(data, cf.Options{})
	if err != nil {
		if fault := new(cf.Error); !errors.As(err, &fault) {
			t.Errorf("not a Java error: %v", err)
		}
		return false
	}
	p := f.Pool
	for i := range cf.Index(p.Len()) {
		switch p.ConstantKind(i); p.Tag(i) {
		case cf.TagMethodref, cf.TagInterfaceMethodref:
			class, name, descriptor := p.MemberRef(i)
			cf.JavaMethod(p.ClassName(class), name, descriptor)
		case cf.TagDynamic, cf.TagInvokeDynamic:
			n, _, _ := p.Dynamic(i)
			p.MethodHandle(p.Bootstrap(f.Attributes, n).Method)
		}
	}
	permitted, _ := p.PermittedSubclasses(f.Attributes)
	classNames(p, permitted)
	classNames(p, p.NestMembers(f.Attributes))
	p.SourceFile(f.Attributes)
	p.EnclosingMethod(f.Attributes)
	for c := range p.InnerClasses(f.Attributes) {
		p.ClassName(c.Inner)
	}
	lists := []cf.Attributes{f.Attributes}
	components, _ := p.Record(f.Attributes)
	for _, c := range components {
		lists = append(lists, c.Attributes)
	}
	for _, m := range f.Fields {
		lists = append(lists, m.Attributes)
	}
	for _, m := range f.Methods {
		lists = append(lists, m.Attributes)
		p.MethodParameters(m.Attributes)
		classNames(p, p.Exceptions(m.Attributes))
		if m.Code != 0 {
			p.LineAt(cf.ReadCode(data, m.Code), 1)
			for v := range p.LocalVariables(cf.ReadCode(data, m.Code)) {
				p.UTF8(v.Name)
			}
		}
	}
	for _, list := range lists {
		p.Signature(list)
		_ = slices.Collect(p.AnnotationTypes(list))
	}
	return true
}

func TestDamagedClassesAreRefusedOrSafe(t *testing.T) {
	classtest.CheckMutants(t, seeds(t), 5000, explore)
}

func FuzzParse(f *testing.F) { classtest.Fuzz(f, seeds(f), explore) }

func BenchmarkParse(b *testing.B) {
	image := jdktest.Image(b)
	var classes [][]byte
	size := 0
	for r := range image.Resources() {
		if r.IsClass() && r.Module() == "java.base" && r.Name() != "module-info.class" {
			data, err := image.Read(r)
			if err != nil {
				b.Fatal(err)
			}
			classes, size = append(classes, data), size+len(data)
		}
	}
	for name, trusted := range map[string]bool{"trusted": true, "checked": false} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, data := range classes {
					if _, err := cf.Parse(data, cf.Options{Trusted: trusted, Preview: true}); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
