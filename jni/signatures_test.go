//go:build workloads

package jni_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// scalar is a type of both languages, with a way to write random values of it in Java.
type scalar struct {
	java, c, descriptor, function, literal string
}

var scalars = []scalar{
	{"boolean", "jboolean", "Z", "Boolean", "%dL > 0"},
	{"byte", "jbyte", "B", "Byte", "(byte) %dL"},
	{"char", "jchar", "C", "Char", "(char) %dL"},
	{"short", "jshort", "S", "Short", "(short) %dL"},
	{"int", "jint", "I", "Int", "(int) %dL"},
	{"long", "jlong", "J", "Long", "%dL"},
	{"float", "jfloat", "F", "Float", "%dL / 7f"},
	{"double", "jdouble", "D", "Double", "%dL / 7d"},
	{"Object", "jobject", "Ljava/lang/Object;", "Object", "objectOrNull(%dL)"},
}

const signaturesJava = `
import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

public class Signatures {
    static { System.loadLibrary("signatures"); }

    static List<Object> seen;
    static final List<String> wrong = new ArrayList<>();

    static Object objectOrNull(long n) { return n %% 3 == 0 ? null : new long[] {n}; }

    static MemoryLayout layout(Class<?> type) {
        try {
            return (MemoryLayout) ValueLayout.class.getField("JAVA_" + type.getName().toUpperCase(Locale.ROOT)).get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static void check(String name, MethodHandle call, Object[] values) throws Throwable {
        seen = null;
        Object result = call.invokeWithArguments(values);
        if (!Arrays.asList(values).equals(seen) || !Objects.equals(result, values[values.length - 1])) wrong.add(name + call.type());
    }

    static void check(int n, Object... values) throws Throwable {
        var method = Arrays.stream(Signatures.class.getDeclaredMethods()).filter(m -> m.getName().equals("back" + n)).findAny().get();
        var back = MethodHandles.lookup().unreflect(method);
        check("JNI", MethodHandles.lookup().findStatic(Signatures.class, "there" + n, back.type()), values);
        if (!back.type().parameterList().contains(Object.class)) {
            var type = FunctionDescriptor.of(layout(back.type().returnType()), back.type().parameterList().stream().map(Signatures::layout).toArray(MemoryLayout[]::new));
            var there = Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow("there" + n), type.insertArgumentLayouts(0, ValueLayout.ADDRESS));
            check("foreign", there.bindTo(Linker.nativeLinker().upcallStub(back, type, Arena.global())), values);
        }
    }

    public static String run() throws Throwable {
%s
        return wrong.toString();
    }
%s
}`

// Random values go to C and back to Java, which returns the last: by JNI, and by foreign calls.
func TestNativeSignatures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var checks, methods, c strings.Builder
	c.WriteString("#include <jni.h>\n")
	for n := range 40 {
		types := scalars[:len(scalars)-n%2]
		var last scalar
		var javaParameters, cParameters, names, values []string
		descriptor := ""
		for i := range 1 + random.IntN(3<<random.IntN(5)) {
			last = types[random.IntN(len(types))]
			name := fmt.Sprint("p", i)
			javaParameters, cParameters = append(javaParameters, last.java+" "+name), append(cParameters, last.c+" "+name)
			names, values = append(names, name), append(values, fmt.Sprintf(last.literal, int64(random.Uint64())))
			descriptor += last.descriptor
		}
		list := func(items []string) string { return strings.Join(items, ", ") }
		fmt.Fprintf(&checks, "check(%d, new Object[] {%s});\n", n, list(values))
		fmt.Fprintf(&methods, `static native %[1]s there%[2]d(%[3]s);
			static %[1]s back%[2]d(%[3]s) { seen = Arrays.asList(new Object[] {%[4]s}); return %[5]s; }
			`, last.java, n, list(javaParameters), list(names), names[len(names)-1])
		fmt.Fprintf(&c, `%[1]s Java_Signatures_there%[2]d(JNIEnv *env, jclass c, %[3]s) {
				return (*env)->CallStatic%[5]sMethod(env, c, (*env)->GetStaticMethodID(env, c, "back%[2]d", "(%[6]s)%[7]s"), %[4]s);
			}
			%[1]s there%[2]d(%[1]s (*back)(%[3]s), %[3]s) { return back(%[4]s); }
			`, last.c, n, list(cParameters), list(names), last.function, descriptor, last.descriptor)
	}
	vm := build(t, "Signatures", fmt.Sprintf(signaturesJava, &checks, &methods), c.String()).start(t)
	if wrong := call[string](t, vm, "Signatures.run"); wrong != "[]" {
		t.Error("values were changed by", wrong)
	}
}
