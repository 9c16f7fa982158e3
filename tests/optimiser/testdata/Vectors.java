import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;

public class Vectors {
    // has with vectors: vector = Max
    static void downwards(int[] best, int weight, int value) {
        for (int room = best.length - 1; room >= 12; room--) best[room] = Math.max(best[room], best[room - weight] + value - room);
    }

    // The two ranges overlap by every amount.
    // has with vectors: vector
    static void slide(int[] values, int from, int to) {
        for (int i = 899; i >= 0; i--) values[to + i] = values[from + i] + 1;
    }

    // The counter is in bytes, and both byte orders have been seen.
    // has with vectors: vector = ByteSwap
    static void words(ByteBuffer buffer, int salt) {
        for (int at = 0; at < 4000; at += 4) buffer.putInt(at, buffer.getInt(at) * 3 + at + salt);
    }

    // has with vectors: vector = Blend
    static long choose(int[] values, long[] wide, int bound) {
        long total = 0;
        for (int i = 0; i < values.length; i++) {
            long other = wide[i];
            total += values[i] <= bound ? other & 15 : 3;
        }
        return total;
    }

    // has with vectors: vector = Mask
    static int above(long[] values, long bound) {
        int count = 0;
        for (long value : values) count += value > bound ? 1 : 0;
        return count;
    }

    // has with vectors: vector = Sar.i16
    static void darken(byte[] to, byte[] from, int bias) {
        for (int i = 0; i < to.length; i++) to[i] = (byte) ((from[i] >> 1) + ((to[i] & 255) >>> 3) * bias);
    }

    // has with vectors: vector = Max.f32
    static float greatest(float[] values) {
        float most = Float.NEGATIVE_INFINITY;
        for (float value : values) most = Math.max(most, value);
        return most;
    }

    // has with vectors: vector = Relane.i32
    static void truncate(int[] to, float[] from, float scale) {
        for (int i = 0; i < to.length; i++) to[i] = (int) (from[i] * scale) ^ (int) (from[i] * (double) scale * 0.3);
    }

    // has with vectors: Signs
    static int find(byte[] text, byte sought) {
        for (int i = 0; i < text.length; i++) if (text[i] == sought) return i;
        return -1;
    }

    // has with vectors: Signs
    static int copyWhileAbove(int[] to, long[] from, long bound) {
        int i = from.length - 1;
        for (; i >= 0 && from[i] > bound; i--) to[i] += (int) from[i];
        return i;
    }

    // A store comes before the exit.
    // lacks: vector
    static int countUntil(int[] values, int stop) {
        for (int i = 0; i < values.length; i++) if (++values[i] == stop) return i;
        return -1;
    }

    // Its test is at the end.
    // has with vectors: vector = Shl
    static void rotate(int[] values, int count) {
        int i = 0;
        do values[i] = Integer.rotateLeft(values[i], count) + (values[i] >> count); while (++i < values.length);
    }

    // The counter goes down while the index goes up.
    // has with vectors: Reduce
    static int product(int[] values, int at, int left) {
        int product = 1, rest = 0;
        while (left-- > 0) {
            product *= values[at] | 1;
            rest -= values[at++] ^ left;
        }
        return product + rest;
    }

    // has with vectors: vector = Round
    static void round(int[] to, float[] from, float scale) {
        for (int i = 0; i < to.length; i++) to[i] += Math.round(from[i] * scale);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int[] ints = new int[1000];
        byte[] bytes = new byte[4000], noise = new byte[4000];
        float[] floats = new float[1000];
        for (int round = 0; round < 60; round++) {
            long[] longs = random.longs(1000).toArray();
            random.nextBytes(noise);
            for (int i = 0; i < floats.length; i++) floats[i] = round % 7 == 6 ? -0f * (i - 555) : (float) random.nextGaussian();
            if (round % 5 == 4) floats[round * 9] = Float.NaN;
            truncate(ints, floats, (round + 1) * 1e8f);
            System.out.print(choose(ints, longs, round) + " " + above(longs, round) + " " + greatest(floats) + " ");
            downwards(ints, round % 12, round << 20);
            slide(ints, 30, round);
            rotate(ints, round - 5);
            round(ints, floats, (float) Math.pow(1.5, round));
            byte[] text = new byte[900];
            text[(round + 30) * 13 % 900] = (byte) (round % 9);
            longs[round * 3] = Long.MIN_VALUE;
            System.out.print(find(text, (byte) (round % 9 == 0 ? 99 : round % 9)) + " " + copyWhileAbove(ints, longs, Long.MIN_VALUE) + " "
                    + countUntil(ints, ints[900 + round] + 1) + " " + product(ints, round, 900) + " ");
            darken(bytes, noise, round);
            words(ByteBuffer.wrap(bytes).order(round % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN), round);
            System.out.println(Arrays.hashCode(ints) + " " + Arrays.hashCode(bytes));
        }
    }
}
