import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

public class Library {
    // lacks: Call|NewArray
    static int widened(int a, int b) {
        int[] longer = Arrays.copyOf(new int[] {a, b, a * b}, 5);
        System.arraycopy(longer, 0, longer, 1, 4);
        return longer[0] + longer[1] * 3 + longer[3] * 5 + longer[4];
    }

    static int shifted(long[] values, int from, int to) {
        System.arraycopy(values, from, values, to, 3);
        return Arrays.hashCode(values);
    }

    // Not every Object fits.
    // has: Call
    static int narrowed(Object value) {
        String[] texts = new String[2];
        System.arraycopy(new Object[] {"", value}, 0, texts, 0, 2);
        return texts[1].length();
    }

    // hottest lacks: Call
    static int depth(Class<?> c) {
        int depth = 0;
        while ((c = c.getSuperclass()) != null) depth++;
        return depth;
    }

    // has: NewArray
    // hottest lacks: Call
    static Object made(Class<?> component, int length) { return Array.newInstance(component, length); }

    static int length(Object array) { return Array.getLength(array); }

    // has with vectors: Compress
    static long bits(int x, long mask) { return Integer.compress(x, (int) mask) + Integer.expand(x, 0xF0F1) + Long.compress(mask, x) * Long.expand(x, mask); }

    // has with vectors: ToHalf
    static int halved(short half, float factor) {
        float product = Float.float16ToFloat(half) * factor;
        return Float.isNaN(product) ? 1 : Float.floatToFloat16(product);
    }

    static void print(IntSupplier work) {
        try {
            System.out.println(work.getAsInt());
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    static void sorts(Random random, int size, int spread) {
        int[] ints = random.ints(size, -spread, spread).toArray();
        long[] longs = Arrays.stream(ints).mapToLong(n -> (long) n << 31).toArray();
        double[] doubles = Arrays.stream(ints).mapToDouble(n -> n == 1 ? -0.0 : n == 2 ? Double.NaN : n).toArray();
        float[] floats = new float[size];
        for (int i = 0; i < size; i++) floats[i] = (float) doubles[i];
        Double[] boxed = Arrays.stream(doubles).boxed().sorted().toArray(Double[]::new);
        int[] expected = Arrays.stream(ints).boxed().sorted().mapToInt(n -> n).toArray();
        Arrays.sort(ints);
        Arrays.parallelSort(longs);
        Arrays.sort(doubles);
        Arrays.sort(floats);
        for (int i = 0; i < size; i++) {
            if (ints[i] != expected[i] || longs[i] != (long) expected[i] << 31 || !boxed[i].equals(doubles[i]) || Float.compare(boxed[i].floatValue(), floats[i]) != 0) {
                throw new AssertionError(size + " values are wrongly sorted at " + i);
            }
        }
    }

    public static void main(String[] args) {
        Class<?>[] classes = {String.class, int[].class, List.class, Thread.State.class, Object.class, int.class, java.util.Stack.class};
        long[] values = {1, 2, 3, 4, 5, 6};
        for (int round = 0; round < 700; round++) {
            Class<?> c = classes[round % classes.length];
            Object array = made(c, round % 4);
            values[round % 6] += round;
            System.out.println(widened(round, 7) + shifted(values, round % 4, round % 3) + narrowed("abc") + depth(c) + length(array) + array.getClass().getName());
        }
        for (int edge : new int[] {-1, 3, 4, Integer.MAX_VALUE}) print(() -> shifted(values, edge, 0) + shifted(values, 1, edge));
        print(() -> narrowed(5));
        print(() -> depth(java.util.concurrent.locks.ReentrantLock.class) + depth(javax.management.AttributeList.class));
        print(() -> length(made(Random.class, 2)) + length(made(String.class, -1)));
        print(() -> length(made(null, 1)));
        print(() -> length(made(void.class, 1)));
        print(() -> length("text"));
        Random random = new Random(1);
        long hash = 0;
        for (int half = 0; half < 1 << 16; half++) hash = hash * 31 + bits(random.nextInt(), random.nextLong()) + halved((short) half, random.nextFloat(2));
        System.out.println(hash);
        for (int size : new int[] {0, 1, 43, 44, 300, 9000}) for (int spread : new int[] {1, 4, 1000, Integer.MAX_VALUE}) sorts(random, size, spread);
    }
}
