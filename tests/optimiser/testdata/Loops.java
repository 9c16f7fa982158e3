import java.util.Arrays;

public class Loops {
    // has with vectors: vector = Mul
    // hottest lacks: Guard|Poll
    static void scale(int[] to, int[] from, int factor) {
        for (int i = 0; i < to.length; i++) to[i] = from[i] * factor;
    }

    // has with vectors: Reduce
    static long sum(int[] values) {
        long total = 0;
        for (int value : values) total += value;
        return total;
    }

    // has with vectors: Reduce
    // hottest lacks: Guard|Poll
    static long sumByLong(int[] values, long count) {
        long total = 0;
        for (long i = 0; i < count; i++) total += values[(int) i] ^ i;
        return total;
    }

    // Its counter turns out not to fit in an int.
    // compilations: 3
    static long series(long from, long to) {
        long total = 0;
        for (long i = from; i <= to; i += 3) total = total * 5 + i;
        return total;
    }

    // Each element depends on the one before.
    // lacks: vector
    // hottest lacks: Guard
    static void prefix(int[] values) {
        for (int i = 1; i < values.length; i++) values[i] += values[i - 1];
    }

    // The second index follows the first.
    // has with vectors: vector
    // hottest lacks: Guard
    static int copy(int[] to, int at, int[] from) {
        for (int i = 3; i < from.length - 9; i++) to[at++] = ~from[i];
        return at;
    }

    // lacks: loop|Poll
    static int determinantish(int[] m) {
        int total = 0;
        for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) total += m[3 * i + j] * (i - j);
        return total;
    }

    int offset = 5;

    // hottest lacks: Load|Mul|Guard
    static int invariant(Loops loops, int n) {
        int total = 1;
        for (int i = 0; i < n; i++) total = total ^ total << 3 ^ loops.offset * n;
        return total;
    }

    static int step(int x) { return x > 100 ? x % 7 + x / 3 - (x >> 4) : x * x + x * 3 + (x ^ 85); }

    // What follows a long loop is not cold.
    // lacks: Call
    static int afterwards(int n) {
        int total = 0;
        for (int i = 0; i < n; i++) total = total >>> 1 ^ i;
        for (int i = 0; i < n; i++) total = total >>> 2 ^ i;
        return step(total);
    }

    public static void main(String[] args) {
        int[] a = new int[2000], b = new int[2000];
        for (int round = 0; round < 40; round++) {
            Arrays.fill(b, round + 1);
            prefix(b);
            scale(a, b, round);
            System.out.println(sum(a) + copy(a, round % 9, round < 30 ? b : a) + sum(a) + determinantish(a) + invariant(new Loops(), 999)
                    + step(round * 9) + afterwards(100_000) + sumByLong(a, 1900 + round) + series((long) round << 26, ((long) round << 26) + 7000));
        }
    }
}
