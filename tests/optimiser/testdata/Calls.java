import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;

public class Calls {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Line(int length) implements Shape { public int area() { return 0; } }
    record Dot() implements Shape { public int area() { return 1; } }

    // lacks: Call
    static int twoKinds(Shape[] shapes) {
        int total = 0;
        for (Shape shape : shapes) total += shape.area();
        return total;
    }

    // The commonest class comes third, and is inlined all the same.
    // has: Mul
    static int lateComer(Shape[] shapes) {
        int total = 0;
        for (Shape shape : shapes) total += shape.area();
        return total;
    }

    // lacks: Call|New
    static int lambda(int n) {
        IntUnaryOperator add = x -> x + n;
        return add.applyAsInt(3);
    }

    static int twice(int n) { return 2 * n; }

    static final MethodHandle TWICE;
    static {
        try {
            TWICE = MethodHandles.lookup().findStatic(Calls.class, "twice", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // lacks: Call
    static int handle(int n) throws Throwable { return (int) TWICE.invokeExact(n); }

    interface Walk { boolean step(); }

    static int hops;
    static final Walk[] WALKS = {() -> hops-- > 0, () -> hops-- > 1, () -> hops-- > 2, () -> hops-- > 3, () -> hops-- > 4};

    // The search for the interface's table leaves the loop.
    // has: Table
    // hottest lacks: Table
    static int walked(Walk walk) {
        int steps = 0;
        for (hops = 30; walk.step(); ) steps++;
        return steps;
    }

    // One search serves the cast and the call.
    // has: Table
    // lacks: subtype
    static boolean cast(Object walk) { return ((Walk) walk).step(); }

    static boolean stepOf(Walk walk) { return walk.step(); }

    // The call in stepOf has seen every class, but the one before it only one.
    // hottest lacks: Call
    static int hinted(Walk walk) { return walk.getClass() != Walk.class && stepOf(walk) ? 1 : 2; }

    static final RuntimeException STOP = new RuntimeException();

    // lacks: Service
    static int caughtNearby(int n) {
        try {
            if (n % 3 == 0) throw STOP;
            return n;
        } catch (RuntimeException e) {
            return -n;
        }
    }

    // has: Guard.overflow
    static long exact(long a, long b) { return Math.addExact(a, Math.multiplyExact(a, b)); }

    // Each speculation fails, and none is tried for ever.
    // compilations: 8
    static int unstable(Object o, int[] table, int n) {
        try {
            return ((Shape) o).area() + table[n % 5] / (n % 7);
        } catch (RuntimeException e) {
            return e.getClass().getName().length();
        }
    }

    public static void main(String[] args) throws Throwable {
        Shape[] two = new Shape[100], three = new Shape[100];
        for (int i = 0; i < 100; i++) {
            two[i] = i % 3 == 0 ? new Line(i) : new Square(i);
            three[i] = i == 0 ? new Line(i) : i == 1 ? new Dot() : new Square(i);
        }
        Object[] things = {two[0], two[1], three[1], null, "text"};
        long total = 0;
        for (int round = 0; round < 20_000; round++) {
            total += twoKinds(two) + lateComer(three) + lambda(round) + handle(round) + caughtNearby(round) + exact(round, total % 99);
            total += unstable(things[round % Math.min(5, 1 + round / 1000)], new int[round < 9000 ? 5 : 4], round < 7000 ? 1 : round);
        }
        for (int round = 0; round < 3000; round++) total += walked(WALKS[round < 20 ? round % 2 + round / 4 % 4 : 2 + round % 3]) + (cast(WALKS[round % 5]) ? 1 : 0);
        for (int round = 0; round < 300; round++) total += stepOf(WALKS[round % 5]) ? 1 : 0;
        for (int round = 0; round < 300; round++) total += hinted(WALKS[round < 290 ? 4 : round % 5]);
        System.out.println(total);
        try {
            System.out.println(exact(1L << 40, 1L << 40));
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage() + " in " + e.getStackTrace()[0].getMethodName());
        }
    }
}
