// java.lang.foreign: downcalls, upcalls, structs, variadic calls, errno and look-up.
// gc-stress: -Xcortado:gc-stress=500
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.foreign.Linker.Option;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

public class Main {
    static final Linker LINKER = Linker.nativeLinker();
    static final SymbolLookup OWN = SymbolLookup.libraryLookup(Path.of(System.getProperty("java.library.path"), "libshapes.so"), Arena.global());
    static final MethodHandle ABS = libc("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    static MethodHandle libc(String name, FunctionDescriptor type, Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type, options);
    }

    static MethodHandle own(String name, FunctionDescriptor type, Option... options) {
        return LINKER.downcallHandle(OWN.findOrThrow(name), type, options);
    }

    static MemorySegment upcall(String name, FunctionDescriptor type, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(Main.class, name, type.toMethodType()), type, arena);
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            lookUp();
            sort(arena);
            variadic(arena);
            errno(arena);
            scalars(arena);
            structs(arena);
            threads(arena);
        }
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum += (int) ABS.invokeExact(-i);
        System.out.println("hot " + sum);
        libc("puts", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(Arena.global().allocateFrom("C's buffer is flushed at exit"));
    }

    static void lookUp() throws Throwable {
        System.out.println(LINKER.defaultLookup().find("cos").isPresent() + " " + LINKER.defaultLookup().find("absent").isPresent());
        System.out.println(SymbolLookup.loaderLookup().find("scalars").isPresent());
        System.loadLibrary("shapes");
        System.out.println(SymbolLookup.loaderLookup().findOrThrow("scalars").equals(OWN.findOrThrow("scalars")));
        try (Arena arena = Arena.ofConfined()) {
            var pow = SymbolLookup.libraryLookup("libm.so.6", arena).findOrThrow("pow");
            System.out.println(LINKER.downcallHandle(FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE)).invoke(pow, 2.0, 10.0));
            SymbolLookup.libraryLookup("libabsent.so", arena);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }

    static int compare(MemorySegment a, MemorySegment b) {
        return Integer.toString(a.get(JAVA_INT, 0)).compareTo(Integer.toString(b.get(JAVA_INT, 0)));
    }

    static void sort(Arena arena) throws Throwable {
        var pointer = ADDRESS.withTargetLayout(JAVA_INT);
        var numbers = arena.allocateFrom(JAVA_INT, new Random(1).ints(5000, 0, 100_000).toArray());
        libc("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 5000, 4, upcall("compare", FunctionDescriptor.of(JAVA_INT, pointer, pointer), arena));
        int[] sorted = numbers.toArray(JAVA_INT);
        System.out.println(Arrays.toString(Arrays.copyOf(sorted, 8)) + " " + Arrays.hashCode(sorted));
    }

    static void variadic(Arena arena) throws Throwable {
        List<MemoryLayout> layouts = new ArrayList<>(List.of(ADDRESS, JAVA_LONG, ADDRESS));
        var buffer = arena.allocate(500);
        List<Object> values = new ArrayList<>(List.of(buffer, 500L, arena.allocateFrom("%d %g %s %ld, ".repeat(10))));
        for (int i = 0; i < 10; i++) {
            layouts.addAll(List.of(JAVA_INT, JAVA_DOUBLE, ADDRESS, JAVA_LONG));
            values.addAll(List.of(-i, i / 4.0, arena.allocateFrom("s" + i), 1L << 6 * i));
        }
        var type = FunctionDescriptor.of(JAVA_INT, layouts.toArray(MemoryLayout[]::new));
        System.out.println(libc("snprintf", type, Option.firstVariadicArg(3)).invokeWithArguments(values) + " " + buffer.getString(0));
    }

    static void errno(Arena arena) throws Throwable {
        var type = FunctionDescriptor.of(JAVA_INT, ADDRESS);
        var state = arena.allocate(Option.captureStateLayout());
        System.out.println(libc("chdir", type, Option.captureCallState("errno")).invoke(state, arena.allocateFrom("/absent")) + " " + state.get(JAVA_INT, 0));

        // A critical call takes arrays in place.
        int[] captured = new int[2];
        var path = MemorySegment.ofArray("skip/dev/null\0".getBytes()).asSlice(4);
        var critical = libc("chdir", type, Option.captureCallState("errno"), Option.critical(true));
        System.out.println(critical.invoke(MemorySegment.ofArray(captured).asSlice(4), path) + " " + Arrays.toString(captured));
        System.out.println(critical.invoke(state, arena.allocateFrom("/dev/null")) + " " + state.get(JAVA_INT, 0));
    }

    static float takeScalars(boolean z, byte b, char c, short s, int i, long j, float f, double d, long j2, int i2,
            double d2, double d3, double d4, double d5, double d6, double d7, float f2, byte last) {
        System.out.println(List.of(z, b, c, s, i, j, f, d, j2, i2, d2, d3, d4, d5, d6, d7, f2, last));
        System.gc();
        return f2 + last;
    }

    static void scalars(Arena arena) throws Throwable {
        var type = FunctionDescriptor.of(JAVA_FLOAT, JAVA_BOOLEAN, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE,
                JAVA_LONG, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_BYTE);
        System.out.println(own("scalars", type.insertArgumentLayouts(0, ADDRESS)).invoke(upcall("takeScalars", type, arena),
                true, (byte) -2, 'c', (short) -4, -5, -6L << 40, 7.5f, 8.25, 9L, -10, 11., 12., 13., 14., 15., 16., 17.5f, (byte) -18));
    }

    static MemorySegment reverse(Arena arena, MemorySegment struct) {
        var reversed = arena.allocate(struct.byteSize(), 8);
        for (long i = 0; i < struct.byteSize(); i++) reversed.set(JAVA_BYTE, i, struct.get(JAVA_BYTE, struct.byteSize() - 1 - i));
        return reversed;
    }

    // Each struct goes to C, from there to Java, and back both ways.
    static void structs(Arena arena) throws Throwable {
        var reverse = MethodHandles.lookup().findStatic(Main.class, "reverse", MethodType.methodType(MemorySegment.class, Arena.class, MemorySegment.class));
        var layouts = new TreeMap<String, MemoryLayout>(Map.of(
                "bytes", MemoryLayout.structLayout(MemoryLayout.sequenceLayout(3, JAVA_BYTE)),
                "floats", MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT),
                "longs", MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG),
                "doubleAndLong", MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG),
                "longAndDouble", MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE),
                "large", MemoryLayout.structLayout(MemoryLayout.sequenceLayout(9, JAVA_INT))));
        for (var entry : layouts.entrySet()) {
            var layout = entry.getValue();
            var value = arena.allocate(layout);
            for (int i = 0; i < layout.byteSize(); i++) value.set(JAVA_BYTE, i, (byte) (i + 1));
            var back = LINKER.upcallStub(reverse.bindTo(arena), FunctionDescriptor.of(layout, layout), arena);
            var result = (MemorySegment) own(entry.getKey(), FunctionDescriptor.of(layout, ADDRESS, layout)).invoke(arena, back, value);
            System.out.println(entry.getKey() + " " + HexFormat.of().formatHex(result.toArray(JAVA_BYTE)));
        }
    }

    static final AtomicInteger CALLS = new AtomicInteger();
    static final Set<Thread> CALLERS = Collections.synchronizedSet(new HashSet<>());

    static void count(int amount) {
        CALLERS.add(Thread.currentThread());
        CALLS.addAndGet(new int[amount].length);
    }

    static void threads(Arena arena) throws Throwable {
        own("fromThreads", FunctionDescriptor.ofVoid(ADDRESS)).invoke(upcall("count", FunctionDescriptor.ofVoid(JAVA_INT), arena));
        System.out.println(CALLS + " " + CALLERS.stream().map(t -> t.isDaemon() + "/" + t.isAlive()).toList());
    }
}
