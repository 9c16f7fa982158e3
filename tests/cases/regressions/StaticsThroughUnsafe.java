// Libraries give sun.misc.Unsafe a class as the base of its static fields, without asking for staticFieldBase.
// java: --sun-misc-unsafe-memory-access=allow
import java.lang.invoke.MethodHandles;
import sun.misc.Unsafe;

public class StaticsThroughUnsafe {
    static final Unsafe U;
    static final long COUNT, TEXT;
    static int count;
    static volatile String text;

    static {
        try {
            var field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            U = (Unsafe) field.get(null);
            COUNT = U.staticFieldOffset(StaticsThroughUnsafe.class.getDeclaredField("count"));
            TEXT = U.staticFieldOffset(StaticsThroughUnsafe.class.getDeclaredField("text"));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void increment(Object base, long offset) { U.putInt(base, offset, U.getInt(base, offset) + 1); }

    static boolean replaceText(String next) { return U.compareAndSwapObject(StaticsThroughUnsafe.class, TEXT, text, next); }

    public static void main(String[] args) throws Exception {
        var lookup = MethodHandles.Lookup.class;
        System.out.println(U.getObject(lookup, U.staticFieldOffset(lookup.getDeclaredField("IMPL_LOOKUP"))));

        // The access is optimised for arrays and plain addresses before it meets a class.
        int[] array = new int[100];
        long address = U.allocateMemory(4);
        U.putInt(address, 0);
        for (int i = 0; i < 100_000; i++) {
            increment(array, Unsafe.ARRAY_INT_BASE_OFFSET + 4L * 99);
            increment(null, address);
        }
        Object base = U.staticFieldBase(StaticsThroughUnsafe.class.getDeclaredField("count"));
        for (int i = 0; i < 100_000; i++) increment(i % 2 == 0 ? base : StaticsThroughUnsafe.class, COUNT);
        System.out.println(array[99] + " " + U.getInt(address) + " " + U.getAndAddInt(StaticsThroughUnsafe.class, COUNT, 5) + " " + count);

        int replaced = 0;
        for (int i = 0; i < 20_000; i++) if (replaceText("text " + i)) replaced++;
        System.gc();
        System.out.println(replaced + " " + text);
    }
}
