import java.nio.ByteBuffer;
import java.util.*;
import java.util.stream.IntStream;
import net.jpountz.lz4.*;
import net.jpountz.xxhash.*;

public class Blocks {
    static final LZ4Factory LZ4 = LZ4Factory.nativeInstance();
    static final XXHash64 HASH = XXHashFactory.nativeInstance().hash64();

    static byte[] text(int size) {
        var random = new Random(size);
        var text = new StringBuilder();
        while (text.length() < size) text.append("order ").append(random.nextInt(500)).append(random.nextBoolean() ? " shipped\n" : " held\n");
        return text.substring(0, size).getBytes();
    }

    static String roundTrips(int size) {
        byte[] text = text(size), packed = {};
        int intact = 0;
        for (int round = 0; round < Math.min(50_000, 40_000_000 / size); round++) {
            packed = LZ4.fastCompressor().compress(text);
            intact += Arrays.equals(text, LZ4.safeDecompressor().decompress(packed, size)) ? 1 : 0;
        }
        var compressor = LZ4.highCompressor();
        var dense = ByteBuffer.allocateDirect(compressor.maxCompressedLength(size));
        compressor.compress(ByteBuffer.allocateDirect(size).put(text).flip(), dense);
        return "%d: %d intact, %d %x, %d %x".formatted(size, intact, packed.length, HASH.hash(packed, 0, packed.length, 0),
                dense.flip().limit(), HASH.hash(dense, 0));
    }

    public static void main(String[] args) {
        System.out.println(LZ4);
        IntStream.of(20, 700, 9000, 65_536, 200_000, 3_000_000).parallel().mapToObj(Blocks::roundTrips).forEachOrdered(System.out::println);
        try {
            LZ4.safeDecompressor().decompress(text(100), 1000);
        } catch (LZ4Exception e) {
            System.out.println(e);
        }
    }
}
