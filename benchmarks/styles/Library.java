// Other parts of the class library.
import java.io.*;
import java.lang.foreign.*;
import java.math.*;
import java.nio.*;
import java.security.MessageDigest;
import java.time.*;
import java.util.*;
import java.util.stream.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Library {
    public static long decimals() {
        BigDecimal balance = new BigDecimal("1000.00"), rate = new BigDecimal("1.000137");
        for (int i = 0; i < 30_000; i++) balance = balance.multiply(rate).add(BigDecimal.valueOf(i, 2)).divide(rate, 12, RoundingMode.HALF_EVEN);
        return balance.longValue();
    }

    public static long bigIntegers() {
        BigInteger product = BigInteger.ONE, modulus = new BigInteger(1, Arrays.copyOf(Numeric.BYTES, 128)).setBit(0);
        for (int i = 2; i < 3000; i++) product = product.multiply(BigInteger.valueOf(i)).add(product.shiftRight(3));
        return product.toString().length() + product.modPow(modulus, modulus).intValue();
    }

    public static long dates() {
        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += LocalDateTime.parse(LocalDateTime.of(2000, 1, 1, 0, 0).plusHours(i * 37L).toString()).getDayOfWeek().ordinal();
        return sum;
    }

    public static long pipelines() {
        return IntStream.range(0, 50_000).boxed().flatMap(i -> Stream.of(i, -i)).filter(i -> i % 3 != 0)
                .collect(Collectors.groupingBy(i -> i & 63, Collectors.summingLong(i -> (long) i * i))).get(5)
                + LongStream.range(0, 1_000_000).map(x -> x * x).filter(x -> x % 7 == 1).sum();
    }

    public static long buffers() {
        long sum = 0;
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(1 << 16), ByteBuffer.allocateDirect(1 << 16))) {
            for (int round = 0; round < 50; round++) {
                for (buffer.clear(); buffer.remaining() >= 13; ) buffer.putInt(round).putLong(sum).put((byte) 1);
                for (buffer.flip(); buffer.hasRemaining(); ) sum += buffer.getInt() + (buffer.getLong() & 7) + buffer.get();
            }
        }
        return sum;
    }

    public static long segments() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(ValueLayout.JAVA_INT, 1 << 14);
            long sum = 0;
            for (int round = 0; round < 100; round++) {
                for (int i = 0; i < 1 << 14; i++) segment.setAtIndex(ValueLayout.JAVA_INT, i, i + round);
                for (long i = 0; i < 1 << 14; i++) sum += segment.getAtIndex(ValueLayout.JAVA_INT, i);
            }
            return sum;
        }
    }

    public static long bitSets() {
        BitSet a = BitSet.valueOf(Numeric.BYTES), b = new BitSet();
        for (int i = a.nextSetBit(0); i >= 0; i = a.nextSetBit(i + 1)) b.set(i * 7 % 500_000);
        long sum = 0;
        for (int round = 0; round < 200; round++) { b.xor(a); sum += b.cardinality(); }
        return sum;
    }

    public static long randoms() {
        Random shared = new Random(4);
        SplittableRandom own = new SplittableRandom(5);
        double sum = 0;
        for (int i = 0; i < 200_000; i++) sum += shared.nextInt(100) + shared.nextGaussian() + own.nextDouble();
        return (long) sum;
    }

    public static long digests() throws Exception {
        long sum = 0;
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int i = 0; i < 10; i++) sum += digest.digest(Numeric.BYTES)[i];
        }
        return sum;
    }

    public static long ciphers() throws Exception {
        long sum = 0;
        for (int i = 0; i < 10; i++) {
            Cipher aes = Cipher.getInstance("AES/GCM/NoPadding"), chacha = Cipher.getInstance("ChaCha20-Poly1305");
            aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(Numeric.BYTES, i, 32, "AES"), new GCMParameterSpec(128, new byte[12]));
            chacha.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(Numeric.BYTES, i, 32, "ChaCha20"), new IvParameterSpec(new byte[12]));
            sum += aes.doFinal(Numeric.BYTES)[i] + chacha.doFinal(Numeric.BYTES)[i];
        }
        return sum;
    }

    public static long compression() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) { out.write(Text.PROSE.getBytes()); }
        return new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes().length;
    }

    record Order(int id, String name, List<Double> prices) implements Serializable {}

    public static long serialisation() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            for (int i = 0; i < 3000; i++) out.writeObject(new Order(i, "order" + i, new ArrayList<>(List.of(1.5 * i, 2.0))));
        }
        ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += in.readObject().hashCode();
        return sum;
    }

    public static long streamsOfBytes() throws IOException {
        long sum = 0;
        for (int round = 0; round < 4; round++) {
            DataInputStream in = new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(Numeric.BYTES)));
            for (int i = 0; i < 13_000; i++) sum += in.readInt() + in.read();
            sum += new BufferedReader(new InputStreamReader(new ByteArrayInputStream(Text.PROSE.getBytes()))).lines().count();
        }
        return sum;
    }
}
