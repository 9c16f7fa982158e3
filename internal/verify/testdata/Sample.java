import java.io.*;
import java.util.*;
import java.util.function.*;

/** Ordinary code with a wide range of instructions and attributes, for tests to damage. */
@Deprecated
public class Sample<T extends Number> extends AbstractList<T> implements Cloneable {
    static final int SMALL = 3;
    static final long LARGE = 1L << 40;
    static final String TEXT = "caf\u00e9 \u20ac";
    private final Object[] items;
    volatile double total;

    Sample(int size) { this(size > 0 ? new Object[size] : new Number[1][2], size); }
    Sample(Object[] items, long seed) { this.items = items; total = seed; modCount = 1; }

    @SuppressWarnings("unchecked") public T get(int i) { return (T) items[i]; }
    public int size() { return items.length; }
    protected Object clone() throws CloneNotSupportedException { removeRange(0, 0); return items.length > 1 ? super.clone() : items.clone(); }

    static long arithmetic(int i, long l, float f, double d) {
        for (short s = 0; s < i; s++) {
            l += (l << s) ^ (long) (f * d) % LARGE;
            if (f > d || l == 0) d = -d / (char) i; else f = (byte) l;
        }
        return l = i++ - l;
    }

    double arrays(byte[] b, boolean[] z, char[] c, long[][] l) {
        z[0] = b[1]++ < c[2];
        l[0][1] += new short[] {1, 2}[b.length];
        return total += new double[] {(new float[SMALL][2])[0][0]}[0];
    }

    static Number choose(int key, String name) {
        Number n = null;
        switch (key) { case 1: n = 1; break; case 2: n = 2L; break; case 3: return n; default: }
        switch (key) { case -100: n = 1f; break; case 1000: name = TEXT; }
        return new StringBuilder(name == null ? "" : name).length() > 0 ? n : Double.valueOf(0);
    }

    synchronized int guarded(Reader reader, List<? extends T> list) throws IOException {
        int sum = 0;
        try (Reader r = reader) {
            for (T t : list) synchronized (t) { sum += t.intValue() + r.read(); }
        } catch (EOFException | IllegalStateException e) {
            throw new IOException(e);
        } finally {
            if (list instanceof RandomAccess) total = sum;
        }
        return sum;
    }

    // Modern part.
    Supplier<Map.Entry<String, Class<?>>> later(int n) { return () -> Map.entry("n=" + n, int[].class); }
    sealed interface Shape permits Point { default int sides() { return 0; } static Shape origin() { return new Point(0, List.of()); } }
    record Point(@Deprecated int x, List<String> tags) implements Shape { public int sides() { return Shape.super.sides(); } }
    Object local() { return new Object() { public String toString() { return TEXT + total; } }; }
}
