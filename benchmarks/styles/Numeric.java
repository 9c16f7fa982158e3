// Loops over numbers and primitive arrays.
import java.util.Arrays;
import java.util.Random;

public class Numeric {
    static final int[] INTS = new Random(1).ints(1 << 16).toArray();
    static final double[] DOUBLES = new Random(2).doubles(1 << 16).toArray();
    static final byte[] BYTES = new byte[1 << 16];
    static { new Random(3).nextBytes(BYTES); }

    public static long sieve() {
        boolean[] composite = new boolean[2_000_000];
        long primes = 0;
        for (int i = 2; i < composite.length; i++) {
            if (composite[i]) continue;
            primes++;
            for (int j = i + i; j < composite.length; j += i) composite[j] = true;
        }
        return primes;
    }

    public static long matrices() {
        int n = 160;
        double[][] a = new double[n][], c = new double[n][n], d = new double[n][n];
        for (int i = 0; i < n; i++) a[i] = Arrays.copyOfRange(DOUBLES, i * n, i * n + n);
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) c[i][j] += a[i][k] * a[k][j];
        for (int i = 0; i < n; i++) for (int k = 0; k < n; k++) for (int j = 0; j < n; j++) d[i][j] += c[i][k] * a[k][j];
        return (long) d[7][9];
    }

    public static long heat() {
        int n = 256;
        float[] from = new float[n * n], to = new float[n * n];
        for (int i = 0; i < from.length; i++) from[i] = (float) DOUBLES[i];
        for (int step = 0; step < 100; step++) {
            for (int y = 1; y < n - 1; y++) {
                for (int x = 1; x < n - 1; x++) {
                    int at = y * n + x;
                    to[at] = 0.25f * (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]);
                }
            }
            float[] swap = from; from = to; to = swap;
        }
        return Float.floatToIntBits(from[n * 100 + 100]);
    }

    public static long knapsack() {
        int[] best = new int[10_001];
        for (int item = 0; item < 600; item++) {
            int weight = 1 + (INTS[item] & 255), value = INTS[item] >>> 22;
            for (int room = best.length - 1; room >= weight; room--) best[room] = Math.max(best[room], best[room - weight] + value);
        }
        return best[best.length - 1];
    }

    public static long commonSubsequence() {
        int n = 1200;
        int[][] table = new int[n + 1][n + 1];
        for (int i = 1; i <= n; i++) {
            for (int j = 1; j <= n; j++) {
                table[i][j] = (BYTES[i] & 3) == (BYTES[n + j] & 3) ? table[i - 1][j - 1] + 1 : Math.max(table[i - 1][j], table[i][j - 1]);
            }
        }
        return table[n][n];
    }

    public static long shortestPaths() {
        int n = 160;
        int[][] far = new int[n][n];
        for (int i = 0; i < n * n; i++) far[i / n][i % n] = INTS[i] >>> 16;
        for (int k = 0; k < n; k++) {
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) if (far[i][k] + far[k][j] < far[i][j]) far[i][j] = far[i][k] + far[k][j];
            }
        }
        return Arrays.deepHashCode(far);
    }

    public static long collatz() {
        long steps = 0;
        for (long start = 1; start < 40_000; start++) for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }

    public static long longCounter() {
        long sum = 0;
        for (long i = 0; i < 8_000_000L; i++) sum += INTS[(int) (i & 0xffff)] ^ i;
        return sum;
    }

    public static long modularPowers() {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            long modulus = INTS[i] >>> 2 | 1, base = i, power = 1;
            for (int e = 1_000_003; e > 0; e >>= 1, base = base * base % modulus) if ((e & 1) != 0) power = power * base % modulus;
            sum += power + Math.floorMod(INTS[i], 1000) + Math.floorDiv(sum, 7) % 13;
        }
        return sum;
    }

    public static long exactArithmetic() {
        long sum = 0;
        for (int round = 0; round < 50; round++) {
            for (int x : INTS) sum = Math.addExact(sum, Math.multiplyExact((long) (x >> 8), (long) round)) + Math.addExact(x >> 2, round);
        }
        return sum;
    }

    public static long rounding() {
        long sum = 0;
        for (int round = 0; round < 20; round++) {
            for (double x : DOUBLES) sum += Math.round(x * 1000) + (int) Math.signum(x - 0.5) + (long) Math.copySign(x * 9, x - 0.3) + Double.compare(x, 0.9);
        }
        return sum;
    }

    public static long elementary() {
        double sum = 0;
        for (double x : DOUBLES) sum += Math.sin(x * 9) + Math.exp(x) * Math.log(x + 1) + Math.pow(x, 2) + Math.pow(x, 1.7) + Math.atan2(x, 2) + x % 0.25;
        return (long) sum;
    }

    public static long clamp() {
        int[] pixels = new int[INTS.length];
        long count = 0;
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < pixels.length; i++) {
                int value = (INTS[i] >> 22) + round;
                pixels[i] = value < 0 ? 0 : value > 255 ? 255 : value;
            }
            for (int pixel : pixels) if (pixel > 100) count++;
        }
        return count;
    }

    public static long checksums() {
        long total = 0;
        for (int round = 0; round < 30; round++) {
            int fnv = round, polynomial = 0, a = 1, b = 0;
            int[] histogram = new int[256];
            for (byte x : BYTES) fnv = (fnv ^ x & 255) * 16777619;
            for (byte x : BYTES) polynomial = 31 * polynomial + x;
            for (byte x : BYTES) histogram[x & 255]++;
            for (int i = 0; i < 9000; i++) b = (b + (a = (a + (BYTES[i] & 255)) % 65521)) % 65521;
            total += fnv + polynomial + histogram[round] + b;
        }
        return total;
    }

    public static long packing() {
        byte[] out = new byte[4 * INTS.length];
        long sum = 0;
        for (int round = 0; round < 30; round++) {
            for (int i = 0, at = 0; i < INTS.length; i++) {
                int x = INTS[i] + round;
                out[at++] = (byte) x; out[at++] = (byte) (x >> 8); out[at++] = (byte) (x >> 16); out[at++] = (byte) (x >> 24);
            }
            for (int at = 0; at < out.length; at += 4) sum += out[at] << 24 | (out[at + 1] & 255) << 16 | (out[at + 2] & 255) << 8 | out[at + 3] & 255;
        }
        return sum;
    }

    public static long fourier() {
        int n = 1 << 16;
        double[] re = DOUBLES.clone(), im = new double[n];
        for (int size = n; size > 1; size >>= 1) {
            double cos = Math.cos(2 * Math.PI / size), sin = -Math.sin(2 * Math.PI / size);
            for (int start = 0; start < n; start += size) {
                double wr = 1, wi = 0;
                for (int i = start, j = start + size / 2; j < start + size; i++, j++) {
                    double dr = re[i] - re[j], di = im[i] - im[j], next = wr * cos - wi * sin;
                    re[i] += re[j]; im[i] += im[j];
                    re[j] = dr * wr - di * wi; im[j] = dr * wi + di * wr;
                    wi = wr * sin + wi * cos; wr = next;
                }
            }
        }
        return (long) (re[5] * 1000);
    }

    public static long life() {
        int n = 96;
        boolean[][] cells = new boolean[n][n];
        for (int i = 0; i < n * n; i++) cells[i / n][i % n] = BYTES[i] > 40;
        for (int step = 0; step < 30; step++) {
            boolean[][] next = new boolean[n][n];
            for (int y = 0; y < n; y++) {
                for (int x = 0; x < n; x++) {
                    int around = 0;
                    for (int dy = -1; dy <= 1; dy++) {
                        for (int dx = -1; dx <= 1; dx++) if ((dx != 0 || dy != 0) && cells[(y + dy + n) % n][(x + dx + n) % n]) around++;
                    }
                    next[y][x] = around == 3 || around == 2 && cells[y][x];
                }
            }
            cells = next;
        }
        return Arrays.deepHashCode(cells);
    }

    public static long smallMatrices() {
        float[] a = new float[16], b = new float[16], c = new float[16];
        for (int i = 0; i < 16; i++) { a[i] = (float) DOUBLES[i]; b[i] = 0.25f; }
        for (int round = 0; round < 100_000; round++) {
            for (int i = 0; i < 4; i++) {
                for (int j = 0; j < 4; j++) {
                    float sum = 0;
                    for (int k = 0; k < 4; k++) sum += a[4 * i + k] * b[4 * k + j];
                    c[4 * i + j] = sum;
                }
            }
            float[] swap = a; a = c; c = swap;
        }
        return Float.floatToIntBits(a[5]);
    }

    public static long sorting() {
        int[] sorted = INTS.clone(), few = Arrays.copyOf(INTS, 3000);
        Arrays.sort(sorted);
        for (int i = 1; i < few.length; i++) {
            int x = few[i], j = i - 1;
            for (; j >= 0 && few[j] > x; j--) few[j + 1] = few[j];
            few[j + 1] = x;
        }
        long found = few[99];
        for (int x : INTS) found += Arrays.binarySearch(sorted, x);
        return found;
    }

    public static long primitiveSorts() {
        int[] ints = INTS.clone();
        double[] doubles = DOUBLES.clone();
        long[] longs = new long[INTS.length];
        Arrays.setAll(longs, i -> INTS[i] % 1000 * 7L);
        Arrays.sort(ints);
        Arrays.sort(doubles);
        for (int from = 0; from < longs.length; from += 4096) Arrays.sort(longs, from, from + 4096);
        return ints[99] + (long) (doubles[99] * 1e9) + longs[99];
    }

    public static long stackMachine() {
        byte[] code = {0, 1, 2, 4, 0, 7, 3, 5, 6, 0, 3, 8, 2, 9, 7};
        long[] stack = new long[8];
        int top = 0, pc = 0;
        for (int left = 400_000; left > 0; ) {
            switch (code[pc++]) {
                case 0 -> stack[++top] = code[pc++];
                case 2 -> stack[--top] += stack[top + 1];
                case 3 -> stack[--top] *= stack[top + 1];
                case 4 -> stack[top + 1] = stack[top++];
                case 5 -> stack[top] >>>= 3;
                case 6 -> stack[--top] ^= stack[top + 1];
                case 7 -> { pc = 0; left--; }
                case 8 -> stack[top] = -stack[top];
                case 9 -> stack[top] = ~stack[top];
                default -> throw new IllegalStateException();
            }
        }
        return stack[0];
    }
}
