// What a program asks of the VM itself.
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

public class Services {
    static final RuntimeException STOP = new RuntimeException();

    static int fail(int depth, boolean fresh) {
        if (depth == 0) throw fresh ? new IllegalStateException("failed") : STOP;
        return fail(depth - 1, fresh) + 1;
    }

    static long failures(int count, boolean fresh) {
        long caught = 0;
        for (int i = 0; i < count; i++) {
            try { fail(i % 16, fresh); } catch (RuntimeException e) { caught++; }
        }
        return caught;
    }

    public static long unwinding() { return failures(10_000, false); }

    public static long stackTraces() { return failures(5000, true) + Math.min(1, new Throwable().getStackTrace().length); }

    public static long implicitExceptions() {
        Object[] things = {"text", null, 3};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            try { sum += ((String) things[i & 3]).length(); } catch (RuntimeException e) { sum++; }
        }
        return sum;
    }

    public static long reportedExceptions() {
        int[] empty = {};
        long count = 0;
        for (int i = 0; i < 5000; i++) {
            try { count += Integer.parseInt(i + "x"); } catch (NumberFormatException e) { count += e.getMessage().length(); }
            try { count += List.of(empty).get(i + 1).length; } catch (IndexOutOfBoundsException e) { count += e.getMessage().length(); }
        }
        return count;
    }

    static int descend(int depth) { return descend(depth + 1) + 1; }

    public static long stackOverflows() {
        try {
            return descend(0);
        } catch (StackOverflowError e) {
            return 1;
        }
    }

    public static long uncontendedLocks() {
        StringBuffer text = new StringBuffer();
        Hashtable<Integer, Integer> table = new Hashtable<>();
        ReentrantLock lock = new ReentrantLock();
        for (int i = 0; i < 200_000; i++) {
            text.append('a').append('b');
            lock.lock();
            try { table.put(i & 63, i & 127); } finally { lock.unlock(); }
        }
        return text.length() + table.size();
    }

    static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> new int[1]);

    public static long threadLocals() {
        AtomicLong total = new AtomicLong();
        for (int i = 0; i < 1_000_000; i++) total.lazySet(total.get() + (SCRATCH.get()[0] = i));
        return total.get();
    }

    public static long clocks() {
        long forwards = 0;
        for (int i = 0; i < 50_000; i++) if (System.nanoTime() <= System.nanoTime() && System.currentTimeMillis() > 0) forwards++;
        return forwards;
    }

    public static long identities() {
        Map<Object, Object> strong = new IdentityHashMap<>(), weak = new WeakHashMap<>();
        for (int i = 0; i < 30_000; i++) {
            Object key = new Object();
            strong.put(key, new WeakReference<>(key));
            weak.put(key, "");
        }
        return Math.min(weak.size(), strong.size());
    }

    public static long interning() {
        long same = 0;
        for (int i = 0; i < 50_000; i++) if (Integer.toString(i & 4095).intern() == "77") same++;
        return same;
    }

    public static long classQueries() {
        Class<?>[] classes = {String.class, int[].class, List.class, Thread.State.class};
        long sum = 0;
        for (int i = 0; i < 200_000; i++) {
            Class<?> c = classes[i & 3];
            sum += c.getName().length() + c.getModifiers() + (c.getSuperclass() == null ? 1 : 0) + (c.isEnum() ? 1 : 0) + (Comparable.class.isAssignableFrom(c) ? 1 : 0);
            sum += Array.getLength(Array.newInstance(c, 2));
        }
        return sum;
    }

    public static long proxies() {
        IntSupplier plain = () -> 7;
        IntSupplier proxy = (IntSupplier) Proxy.newProxyInstance(Services.class.getClassLoader(), new Class<?>[] {IntSupplier.class},
                (self, method, args) -> method.invoke(plain, args));
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += proxy.getAsInt();
        return sum;
    }

    public static long largeArrays() {
        long sum = 0;
        for (int i = 0; i < 400; i++) sum += Arrays.copyOf(Numeric.INTS, 1000 + i * 400)[i] + new long[8][i][2].length;
        return sum;
    }

    static final Object[] CACHE = new Object[1 << 20];

    public static long oldToYoung() {
        for (int i = 0, at = 0; i < 1 << 20; i++) CACHE[at = at * 1664525 + 1013904223 & CACHE.length - 1] = new int[4];
        return CACHE.length;
    }
}
