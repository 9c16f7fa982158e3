import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.foreign.Linker.Option;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;

/** Prints the nanoseconds that each kind of call takes: the best of several rounds, after warming up. */
public class Main {
    static native void prepare();
    static native int add(int a, int b);
    static synchronized native int locked(int a);
    static native Object second(Object a, Object b, long c, double d, int e, int f, int g);
    static native int field(Main object);
    static native int lookUp(Main object);
    static native int direct(ByteBuffer buffer);
    static native int critical(byte[] array);
    static native int elements(byte[] array);
    static native int region(byte[] array);
    static native int chars(String text);
    static native String newString(boolean ascii);
    static native byte[] newArray();
    static native Main newObject();
    static native int callBack(Main object, int x);
    static native void globalReference(Object object);
    static native void fail();

    int value;

    int next(int x) { return x + 1; }
    static int increment(int x) { return x + 1; }

    static {
        System.loadLibrary("calls");
        prepare();
    }

    static final Linker LINKER = Linker.nativeLinker();
    static final MemoryLayout POINT = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
    static final FunctionDescriptor BINARY = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT);
    static final MethodHandle ADD = downcall("add", BINARY);
    static final MethodHandle CRITICAL = downcall("add", BINARY, Option.critical(false));
    static final MethodHandle CAPTURING = downcall("add", BINARY, Option.captureCallState("errno"));
    static final MethodHandle MIRROR = downcall("mirror", FunctionDescriptor.of(POINT, POINT));
    static final MethodHandle APPLY = downcall("apply", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));

    static MethodHandle downcall(String name, FunctionDescriptor type, Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), type, options);
    }

    interface Loop { void run(int count) throws Throwable; }

    static int sum;
    static Object sink;
    static String only = System.getProperty("only", "");

    static void time(String name, Loop loop) throws Throwable {
        if (!name.contains(only)) return;
        int count = 20_000;
        long best = Long.MAX_VALUE;
        for (long end = System.nanoTime() + 400_000_000, start; (start = System.nanoTime()) < end; ) {
            loop.run(count);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.printf("%s\t%.1f%n", name, (double) best / count);
    }

    public static void main(String[] args) throws Throwable {
        var object = new Main();
        var buffer = ByteBuffer.allocateDirect(8);
        byte[] small = new byte[64], large = new byte[100_000];
        time("JNI call", n -> { for (int i = 0; i < n; i++) sum += add(i, 1); });
        time("with seven arguments", n -> { for (int i = 0; i < n; i++) sink = second(object, small, i, i, i, i, i); });
        time("synchronized", n -> { for (int i = 0; i < n; i++) sum += locked(i); });
        time("JNI call and System.nanoTime", n -> { for (int i = 0; i < n; i++) sum += add(i, (int) System.nanoTime()); });
        time("JNI call and Instant.now", n -> { for (int i = 0; i < n; i++) sum += add(i, java.time.Instant.now().getNano()); });
        time("JNI call and Thread.holdsLock", n -> { for (int i = 0; i < n; i++) sum += add(i, Thread.holdsLock(object) ? 1 : 0); });
        time("GetIntField", n -> { for (int i = 0; i < n; i++) sum += field(object); });
        time("GetFieldID and GetIntField", n -> { for (int i = 0; i < n; i++) sum += lookUp(object); });
        time("GetDirectBufferAddress", n -> { for (int i = 0; i < n; i++) sum += direct(buffer); });
        time("critical array, 100 kB", n -> { for (int i = 0; i < n; i++) sum += critical(large); });
        time("array elements, 64 B", n -> { for (int i = 0; i < n; i++) sum += elements(small); });
        time("array region, 64 B", n -> { for (int i = 0; i < n; i++) sum += region(small); });
        time("GetStringUTFChars, ASCII", n -> { for (int i = 0; i < n; i++) sum += chars("select name from orders"); });
        time("GetStringUTFChars, other", n -> { for (int i = 0; i < n; i++) sum += chars("select \u20ac from caf\u00e9 orders"); });
        time("NewStringUTF, ASCII", n -> { for (int i = 0; i < n; i++) sink = newString(true); });
        time("NewStringUTF, other", n -> { for (int i = 0; i < n; i++) sink = newString(false); });
        time("NewByteArray", n -> { for (int i = 0; i < n; i++) sink = newArray(); });
        time("NewObject", n -> { for (int i = 0; i < n; i++) sink = newObject(); });
        time("CallIntMethod", n -> { for (int i = 0; i < n; i++) sum += callBack(object, i); });
        time("NewGlobalRef and DeleteGlobalRef", n -> { for (int i = 0; i < n; i++) globalReference(object); });
        time("FindClass and ThrowNew", n -> { for (int i = 0; i < n; i++) try { fail(); } catch (IllegalStateException e) { sink = e; } });

        var arena = Arena.global();
        var state = arena.allocate(Option.captureStateLayout());
        var point = arena.allocate(POINT);
        var into = SegmentAllocator.prefixAllocator(point);
        var unary = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
        var increment = LINKER.upcallStub(MethodHandles.lookup().findStatic(Main.class, "increment", unary.toMethodType()), unary, arena);
        time("downcall", n -> { for (int i = 0; i < n; i++) sum += (int) ADD.invokeExact(i, 1); });
        time("critical downcall", n -> { for (int i = 0; i < n; i++) sum += (int) CRITICAL.invokeExact(i, 1); });
        time("downcall with errno", n -> { for (int i = 0; i < n; i++) sum += (int) CAPTURING.invokeExact(state, i, 1); });
        time("struct by value", n -> { for (int i = 0; i < n; i++) sink = (MemorySegment) MIRROR.invokeExact(into, point); });
        time("downcall and upcall", n -> { for (int i = 0; i < n; i++) sum += (int) APPLY.invokeExact(increment, i); });
        Thread.ofVirtual().start(() -> {
            try {
                time("JNI call on a virtual thread", n -> { for (int i = 0; i < n; i++) sum += add(i, 1); });
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }).join();
    }
}
