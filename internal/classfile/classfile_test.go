package classfile_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	cf "github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

const source = `package p;
import java.util.*;
public sealed interface Shape {
    long BIG = -1L << 40; double HALF = 0.5; float THIRD = 1f / 3; int SMALL = -70000; String TEXT = "\0\u00e9\ud83d\ude00";
    @interface Ignored {}
    @Deprecated(since = "1", forRemoval = true) @SafeVarargs
    static <T> Runnable task(final int count, T... rest) throws java.io.IOException {
        long total = count;
        try { total /= count; }
        catch (ArithmeticException e) { return new Runnable() { public void run() {} }; }
        return () -> System.out.println("n" + count);
    }
    record Box(int side, List<String> tags) implements Shape {}
}`

func compile(t *testing.T) func(name string) *cf.File {
	dir := jdktest.Compile(t, map[string]string{"Shape.java": source}, "-g", "-parameters")
	return func(name string) *cf.File {
		data, err := os.ReadFile(filepath.Join(dir, name+".class"))
		if err != nil {
			t.Fatal(err)
		}
		file, err := cf.Parse(data, cf.Options{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func classNames(pool cf.Pool, list cf.IndexList) (names []string) {
	for i := range list.All() {
		names = append(names, pool.ClassName(i))
	}
	return names
}

func TestViewsOfCompiledClasses(t *testing.T) {
	load := compile(t)

	t.Run("constants", func(t *testing.T) {
		f := load("p/Shape")
		value := func(field int) cf.Index { return f.Pool.ConstantValue(f.Fields[field].Attributes) }
		equal(t, "long", f.Pool.Long(value(0)), -1<<40)
		equal(t, "after a long", f.Pool.Tag(value(0)+1), cf.TagNone)
		equal(t, "past the end", f.Pool.Tag(math.MaxUint16), cf.TagNone)
		equal(t, "double", f.Pool.Double(value(1)), 0.5)
		equal(t, "float", f.Pool.Float(value(2)), float32(1)/3)
		equal(t, "int", f.Pool.Int(value(3)), -70000)
		equal(t, "string", cf.DecodeUTF16(f.Pool.StringValue(value(4))), []uint16{0, 0xe9, 0xd83d, 0xde00})
	})

	t.Run("class attributes", func(t *testing.T) {
		f := load("p/Shape")
		sourceFile, _ := f.Pool.SourceFile(f.Attributes)
		equal(t, "source file", sourceFile, "Shape.java")
		permitted, sealed := f.Pool.PermittedSubclasses(f.Attributes)
		equal(t, "sealed", sealed, true)
		equal(t, "permitted", classNames(f.Pool, permitted), []string{"p/Shape$Box"})
		equal(t, "nest", slices.Sorted(slices.Values(classNames(f.Pool, f.Pool.NestMembers(f.Attributes)))),
			[]string{"p/Shape$1", "p/Shape$Box", "p/Shape$Ignored"})

		f = load("p/Shape$1")
		equal(t, "host", f.Pool.ClassName(f.Pool.NestHost(f.Attributes)), "p/Shape")
		outer, method, _ := f.Pool.EnclosingMethod(f.Attributes)
		name, _ := f.Pool.NameAndType(method)
		equal(t, "enclosing method", f.Pool.ClassName(outer)+"."+name, "p/Shape.task")
		equal(t, "inner classes", slices.Collect(f.Pool.InnerClasses(f.Attributes)), []cf.InnerClass{{Inner: f.This}})

		f = load("p/Shape$Box")
		components, _ := f.Pool.Record(f.Attributes)
		signature, _ := f.Pool.Signature(components[1].Attributes)
		equal(t, "component", f.Pool.UTF8(components[1].Name)+" "+signature, "tags Ljava/util/List<Ljava/lang/String;>;")
	})

	t.Run("call sites", func(t *testing.T) {
		f := load("p/Shape")
		bootstraps := map[string]string{}
		for i := range cf.Index(f.Pool.Len()) {
			if f.Pool.Tag(i) == cf.TagInvokeDynamic {
				n, name, _ := f.Pool.Dynamic(i)
				bootstrap := f.Pool.Bootstrap(f.Attributes, n)
				kind, member := f.Pool.MethodHandle(bootstrap.Method)
				equal(t, "kind", kind, cf.RefInvokeStatic)
				_, factory, _ := f.Pool.MemberRef(member)
				bootstraps[name] = factory + " " + f.Pool.Tag(bootstrap.Args.At(0)).String()
			}
		}
		equal(t, "bootstraps", bootstraps, map[string]string{"run": "metafactory MethodType", "makeConcatWithConstants": "makeConcatWithConstants String"})
	})

	t.Run("method", func(t *testing.T) {
		f := load("p/Shape")
		m := f.Methods[0]
		equal(t, "throws", classNames(f.Pool, f.Pool.Exceptions(m.Attributes)), []string{"java/io/IOException"})
		equal(t, "annotations", slices.Collect(f.Pool.AnnotationTypes(m.Attributes)), []string{"Ljava/lang/Deprecated;", "Ljava/lang/SafeVarargs;"})
		params, _ := f.Pool.MethodParameters(m.Attributes)
		equal(t, "parameter", f.Pool.UTF8(params[0].Name), "count")
		equal(t, "final parameter", params[0].Access, cf.AccFinal)

		code := cf.ReadCode(f.Data, m.Code)
		handler := code.Handlers.At(0)
		equal(t, "caught", f.Pool.ClassName(handler.CatchType), "java/lang/ArithmeticException")
		equal(t, "lines", []int{f.Pool.LineAt(code, 1), f.Pool.LineAt(code, handler.Start), f.Pool.LineAt(code, handler.Target+1)}, []int{8, 9, 10})
		variables := slices.Collect(f.Pool.LocalVariables(code))
		local := variables[slices.IndexFunc(variables, func(v cf.LocalVariable) bool { return v.Slot == 2 })]
		equal(t, "local", f.Pool.UTF8(local.Name), "total")
		equal(t, "its scope", 0 < local.Start && local.Start <= handler.Start && handler.Start < local.End, true)
	})
}
