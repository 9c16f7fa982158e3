/** What the random programs share, and a main method that runs those named in its arguments. */
public class Support {
    public static void main(String[] names) throws ReflectiveOperationException {
        for (String name : names) {
            System.out.println("== " + name);
            Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }

    /** A number for an exception's class. Messages are left out: HotSpot drops them in hot code. */
    static int kind(RuntimeException e) {
        return e instanceof Fault fault ? fault.code : e.getClass().getName().hashCode();
    }
}

class Fault extends RuntimeException {
    final int code;

    Fault(int code) {
        super(null, null, false, code % 8 == 0);
        this.code = code;
    }
}

/** Arguments, which grow stranger with each phase. */
class Input {
    private static final long[] INTEGRAL_EDGES = {
        0, 1, -1, 2, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE,
        Integer.MAX_VALUE - 1, Integer.MIN_VALUE + 1, 1L << 31, (1L << 32) - 1, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE,
    };
    private static final double[] FLOATING_EDGES = {
        0.0, -0.0, 0.5, -0.5, 2.5, 0.49999999999999994, 0x1p31, -0x1p31, 0x1p63, -0x1p63, 0x1p52 + 1, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE, Float.MAX_VALUE, Float.MIN_VALUE,
    };

    private long state;
    int phase;

    Input(long seed) { state = seed; }

    private long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 32;
    }

    int below(int bound) { return (int) (next() >>> 33) % bound; }

    long l() {
        if (phase == 0) return 1 + below(12);
        if (phase == 1) return below(2001) - 1000;
        return phase == 2 || below(4) == 0 ? INTEGRAL_EDGES[below(INTEGRAL_EDGES.length)] : next() >> below(64);
    }

    double d() { return phase >= 2 && below(3) == 0 ? FLOATING_EDGES[below(FLOATING_EDGES.length)] : l() / 7.0; }
    int i() { return (int) l(); }
    float f() { return (float) d(); }
}
