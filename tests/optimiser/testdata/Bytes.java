import java.util.Arrays;
import java.util.Random;

public class Bytes {
    // has: Load.i32
    // lacks: Shl
    static int bigInt(byte[] b, int at) { return b[at] << 24 | (b[at + 1] & 255) << 16 | (b[at + 2] & 255) << 8 | b[at + 3] & 255; }

    // has: Load.i64
    static long littleLong(byte[] b, int at) {
        return (b[at] & 255L) + ((b[at + 1] & 255L) << 8) + ((long) (b[at + 2] & 255) << 16) + ((b[at + 3] & 255L) << 24)
                + ((b[at + 4] & 255L) << 32) + ((b[at + 5] & 255L) << 40) + ((b[at + 6] & 255L) << 48) + ((long) b[at + 7] << 56);
    }

    // has: Load.u16
    static int signedShort(byte[] b) { return b[5] << 8 | b[6] & 255; }

    // The first byte changes before the second is read.
    // lacks: Load.u16
    static int interrupted(byte[] b, int at) {
        int low = b[at] & 255;
        b[at]++;
        return low | (b[at + 1] & 255) << 8;
    }

    // has: Store.i32
    // lacks: Store.i8
    static void putInts(byte[] b, int[] values) {
        for (int i = 0, at = 1; i < values.length; i++) {
            int x = values[i];
            b[at++] = (byte) (x >>> 24); b[at++] = (byte) (x >> 16); b[at++] = (byte) (x >> 8); b[at++] = (byte) x;
        }
    }

    // has: Store.i64
    static byte[] ofLong(long x) {
        return new byte[] {(byte) x, (byte) (x >> 8), (byte) (x >> 16), (byte) (x >> 24), (byte) (x >> 32), (byte) (x >> 40), (byte) (x >> 48), (byte) (x >> 56)};
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        byte[] b = new byte[1000];
        for (int round = 0; round < 300; round++) {
            putInts(b, random.ints(249).toArray());
            System.out.println(bigInt(b, round) + " " + littleLong(b, round) + " " + signedShort(b) + " " + interrupted(b, round) + " "
                    + Arrays.hashCode(b) + Arrays.toString(ofLong(random.nextLong())));
        }
        try {
            bigInt(b, 997);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
