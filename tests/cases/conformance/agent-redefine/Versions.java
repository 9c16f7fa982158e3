import java.lang.annotation.*;
import java.util.List;
import java.util.function.*;

// A class named X_2 is a new version of X_1: Main renames it in its file.

class Base {
    protected int inherited() { return 100; }
    protected static String shared() { return "shared"; }
}

class Calls_1 extends Base {
    static int counter = 7;
    private static final Object LOCK = new Object();
    private final int value;
    private long wide = 1L << 40;

    Calls_1(int value) { this.value = value; }
    static String statics() { return "static 1"; }
    String virtuals() { return "virtual 1"; }
    private String hidden() { return "private 1"; }
    String kept() { return "kept, then " + hidden(); }
    String nested() { return new Inner().peek(this); }
    static synchronized Object make() { return null; }
    Supplier<String> lambda() { return () -> "lambda 1"; }
    int many(int a, long b, double c, Object d, int e, int f, int g, long h) { return 1; }
    int catches() { return 0; }

    private static class Inner {
        private String peek(Calls_1 c) { return c.hidden(); }
    }
}

class Calls_2 extends Base {
    static int counter = -1;
    private static final Object LOCK = null;
    private final int value;
    private long wide = 5;

    int catches() {
        try {
            return 1 / (value - value);
        } catch (ArithmeticException e) {
            return e.getStackTrace()[0].getLineNumber();
        }
    }
    Calls_2(int value) { this.value = -value; }
    int many(int a, long b, double c, Object d, int e, int f, int g, long h) { return (int) (a + b + c + d.hashCode() + e + f + g + h); }
    String virtuals() { return "virtual 2 " + value + " " + wide + " " + super.inherited() + " " + shared(); }
    static String statics() { return "static 2 " + ++counter + " " + (LOCK != null) + " " + java.lang.invoke.MethodHandles.lookup().lookupClass(); }
    private String hidden() { return "private 2"; }
    String kept() { return "kept, then " + hidden(); }
    String nested() { return "again " + new Inner().peek(this); }
    static synchronized Object make() { return Thread.holdsLock(Calls_2.class) ? new Calls_2(3) : null; }
    Supplier<String> lambda() { return () -> "lambda 2"; }

    private static class Inner {
        private String peek(Calls_2 c) { return null; }
    }
}

class Derived extends Calls_1 {
    Derived() { super(9); }
}

interface Face_1 {
    default String greet() { return "default 1"; }
    static String fixed() { return "interface static 1"; }
}

interface Face_2 {
    default String greet() { return "default 2 " + fixed(); }
    static String fixed() { return "interface static 2"; }
}

class Late_1 {
    static String state = "initialiser 1";
}

class Late_2 {
    static String state = "initialiser 2";
}

class Running_1 {
    static String run(Runnable meanwhile) {
        StringBuilder text = new StringBuilder("old body");
        meanwhile.run();
        System.gc();
        try {
            throw new IllegalStateException(" goes on, ");
        } catch (IllegalStateException e) {
            return text.append(e.getMessage()).append(callee()).toString();
        }
    }
    static String callee() { return "old callee"; }
}

class Running_2 {
    static String run(Runnable meanwhile) { return "new body"; }
    static String callee() { return "new callee"; }
}

class Hot_1 {
    static int made;
    private final int step;
    Hot_1() { step = 1; }
    int step() { return step; }
    static int constant() { return 1; }
    static synchronized Object fresh() { return new Hot_1(); }
}

class Hot_2 {
    static int made;
    private final int step;
    Hot_2() { step = 2; made++; }
    int step() { return step * 10; }
    static int constant() { return 2; }
    static synchronized Object fresh() { made++; return new Hot_2(); }
}

class Hot_3 {
    static int made;
    private final int step;
    Hot_3() { step = 3; }
    int step() { return step * 100; }
    static int constant() { return 3; }
    static synchronized Object fresh() { return new Hot_3(); }
}

class Native_1 {
    static native int missing();
    static int present() { return 1; }
}

class Native_2 {
    static int missing() { return 2; }
    static native int present();
}

@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER, ElementType.FIELD})
@interface Note {
    String value();
    long size() default 0;
    ElementType[] kinds() default {};
}

@Note("class 1")
class Noted_1 {
    @Note("field 1") List<String> field;
    @Note("method 1") void method(@Note("parameter 1") int first) {}
}

@Note(value = "class 2", size = 1L << 33)
class Noted_2 {
    @Note("field 2") List<@Note("argument 2") String> field;
    @Note(value = "method 2", kinds = ElementType.TYPE) void method(@Note("parameter 2") int second) throws java.io.IOException {}
}

class Noted_3 {
    List<String> field;
    @Note("method 3") void method(int third) {}
}

class Shape_1 { int a; long b; int m() { return 1; } void n() {} }
class Shape_2 { int a; long b; int m() { return 2; } void n() {} void added() {} }
class Shape_3 { int a; long b; int m() { return 3; } }
class Shape_4 { long b; int a; int m() { return 4; } void n() {} }
class Shape_5 extends Base { int a; long b; int m() { return 5; } void n() {} }
class Shape_6 implements Cloneable { int a; long b; int m() { return 6; } void n() {} }
final class Shape_7 { int a; long b; int m() { return 7; } void n() {} }
class Shape_8 { int a; long b; synchronized int m() { return 8; } void n() {} }
class Shape_9 { int a; long b; int m() { return 9; } void n() {} class Member {} }
class Shape_A { int a; volatile long b; int m() { return 10; } void n() {} }
class Shape_B { int a; long b; int m() { return 0x7172; } void n() {} }

record Point_1(int x, int y) { public String toString() { return "point 1"; } }
record Point_2(int x, int y) { public String toString() { return "point " + x + y; } }

sealed interface Sealed_1 permits Permitted {}
interface Sealed_2 {}
final class Permitted implements Sealed_1 {}

class Broken_1 {
    static { if (true) throw new IllegalStateException(); }
    static int m() { return 1; }
}

class Linked_1 {
    static String text(int n) { return "number " + n; }
}

class Mortal_1 implements IntSupplier {
    public Mortal_1() {}
    public int getAsInt() { return 1; }
}

class Mortal_2 implements IntSupplier {
    public Mortal_2() {}
    public int getAsInt() { return String.valueOf((Object) this).isEmpty() ? 0 : 2; }
}
