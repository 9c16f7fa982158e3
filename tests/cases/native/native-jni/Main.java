// A C library calls every function of JNI, and reports what it gets.
// gc-stress: -Xcortado:gc-stress=3
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;

public class Main {
    static void say(String line) { System.out.println(line); }

    static void attempt(String what, Callable<Object> action) {
        try {
            say(what + ": " + action.call());
        } catch (Throwable e) {
            say(what + " threw " + e);
        }
    }

    static String show(Object value) { return Arrays.deepToString(new Object[] {value}); }

    /** Allocates, so that a collector under stress moves things. */
    static void churn() { for (int i = 0; i < 20; i++) sink = new byte[100]; }

    static Object sink;

    static native String version();
    static native void classes(ClassLoader loader, byte[] classFile, Method method, Field field);
    static native void calls(Base derived);
    static native void fields(Base object);
    static native void arrays();
    static native void strings(String text);
    static native void references();
    static native void exceptions();
    static native void buffers(ByteBuffer direct, ByteBuffer heap);
    static native void monitors(Object lock);
    static native void register();
    static native void unregister();
    static native int registered(int x);
    static native boolean isVirtual(Thread thread);
    static native String missing();

    native String many(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3,
            double d3, float f4, double d4, float f5, double d5, Object none, int last);
    static native boolean wideBoolean(int bits);
    static native byte narrowByte(int bits);
    static native char narrowChar(int bits);
    static native short narrowShort(int bits);
    static native float half(float x);
    static native double half(double x);
    static native int half(int[] x, String s);
    static native int under_score$é();
    synchronized native Object locked(Object result, boolean fail);
    static synchronized native boolean lockedClass();
    static native Object throwing(Throwable exception);
    static native int descend(int depth);

    static int descendAgain(int depth) { return descend(depth) + 1; }
    static boolean holds(Object lock) { return Thread.holdsLock(lock); }

    static String callers() {
        return StackWalker.getInstance().walk(frames -> frames.limit(3).map(f -> f.getMethodName() + (f.isNativeMethod() ? "*" : "")).toList()).toString();
    }

    public static void main(String[] args) throws Exception {
        attempt("before loading", Main::version);
        System.loadLibrary("functions");
        say(version());
        attempt("missing", Main::missing);

        Main main = new Main();
        say(main.many(true, (byte) -2, '\uffff', (short) -4, -5, -6L << 40, 7.5f, 8.25, "nine", 1, 2, 3, 4, 5, 6, 7, 8, null, 19));
        say(wideBoolean(2) + " " + wideBoolean(256) + " " + narrowByte(0x1ff) + " " + (int) narrowChar(-1) + " " + narrowShort(0x18000));
        say(half(3f) + " " + half(5.0) + " " + half(new int[14], "") + " " + under_score$é());
        attempt("locked", () -> main.locked("result", false) + " " + holds(main) + " " + lockedClass() + " " + holds(Main.class));
        attempt("locked", () -> main.locked("result", true));
        say("released " + !holds(main));
        attempt("throwing", () -> throwing(new java.io.IOException("checked")));
        attempt("recursion", () -> descend(100));
        attempt("endless recursion", () -> descend(-1));

        byte[] classFile = Main.class.getResourceAsStream("Defined.class").readAllBytes();
        classes(new ClassLoader(null) {}, classFile, Base.class.getDeclaredMethod("ofInt", Base.PARAMETERS), Base.class.getDeclaredField("sLong"));
        calls(new Derived());
        Base base = new Base();
        fields(base);
        say(base.state());
        arrays();
        for (String text : new String[] {"", "plain ASCII, longer than a word", "nul\0in ASCII, longer than a word", "caf\u00e9", "\u20ac \ud83d\ude00 \ud800"}) {
            strings(text);
        }
        references();

        var described = new ByteArrayOutputStream();
        System.setErr(new PrintStream(described, true));
        exceptions();
        say(described.toString().lines().limit(2).toList().toString());

        buffers(ByteBuffer.allocateDirect(16).put(3, (byte) 42).slice(2, 10), ByteBuffer.allocate(4));
        monitors(new Object());
        attempt("unregistered", () -> registered(1));
        register();
        attempt("registered", () -> registered(1));
        unregister();
        attempt("unregistered", () -> registered(1));
        say(isVirtual(Thread.currentThread()) + " " + isVirtual(Thread.ofVirtual().unstarted(() -> {})) + " " + isVirtual(null));

        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum += narrowByte(i) + (long) half((double) i);
        say("hot " + sum);
    }
}

interface Greeter {
    String GREETING = String.valueOf("hello");
    default String greet() { return "default"; }
}

class Defined {}

class Custom extends RuntimeException {
    Custom() {}
    Custom(String message) { super(message); }
}

class Broken {
    static { if (true) throw new IllegalStateException("initialiser"); }
}

class Base implements Greeter {
    static final Class<?>[] PARAMETERS = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, String.class};
    static String seen;

    boolean fBoolean; byte fByte; char fChar; short fShort; int fInt; long fLong; float fFloat; double fDouble; Object fObject;
    static boolean sBoolean; static byte sByte; static char sChar; static short sShort; static int sInt; static long sLong;
    static float sFloat; static double sDouble; static Object sObject;

    Base() {}
    Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { see("new", z, b, c, s, i, j, f, d, t); }

    String state() {
        return Arrays.asList(fBoolean, fByte, (int) fChar, fShort, fInt, fLong, fFloat, fDouble, fObject,
                sBoolean, sByte, (int) sChar, sShort, sInt, sLong, sFloat, sDouble, sObject).toString();
    }

    static void see(Object... values) { seen = Arrays.toString(values); }
    String who() { return "base"; }
    private String secret() { return "private"; }
    static String floats(float a, double b, float c, double d, float e, double f, float g, double h, float i, double j, int k) {
        return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k).toString();
    }

    Object ofObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { see(who(), z, b, c, s, i, j, f, d, t); return t; }
    boolean ofBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return z; }
    byte ofByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return b; }
    char ofChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return c; }
    short ofShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return s; }
    int ofInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return i; }
    long ofLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return j; }
    float ofFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return f; }
    double ofDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return d; }
    void ofVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { see("void", i); }

    static Object staticObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { see("static", z, b, c, s, i, j, f, d, t); return t; }
    static boolean staticBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return z; }
    static byte staticByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return b; }
    static char staticChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return c; }
    static short staticShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return s; }
    static int staticInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return i; }
    static long staticLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return j; }
    static float staticFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return f; }
    static double staticDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return d; }
    static void staticVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { see("static void", i); }
}

class Derived extends Base {
    @Override String who() { return "derived"; }
    @Override int ofInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) { return i + 1000; }
    @Override public String toString() { return "a Derived"; }
}
