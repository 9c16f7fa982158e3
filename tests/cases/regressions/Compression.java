import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Inflater and Deflater. Compressed bytes may differ between machines, so only their meaning is shown. */
public class Compression {
    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static byte[] sample(int size) {
        byte[] data = new byte[size];
        Random random = new Random(size);
        for (int i = 0; i < size; i++) {
            data[i] = i > 50 && random.nextInt(9) > 0 ? data[i - 50] : (byte) random.nextInt(40);
        }
        return data;
    }

    static void drain(Deflater deflater, int flush, ByteArrayOutputStream out) {
        byte[] piece = new byte[100];
        for (int n = 1; n > 0 || !deflater.needsInput(); out.write(piece, 0, n)) {
            n = deflater.deflate(piece, 0, piece.length, flush);
        }
    }

    static String inflate(String hex) throws Exception {
        try (var inflater = new Inflater()) {
            inflater.setInput(HexFormat.of().parseHex(hex));
            try {
                return inflater.inflate(new byte[20]) + " " + inflater.finished() + " " + inflater.getRemaining();
            } catch (DataFormatException e) {
                return e + " " + inflater.getBytesRead() + " " + inflater.getBytesWritten();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] data = sample(600_000), dictionary = sample(999), back = new byte[data.length];
        var out = new ByteArrayOutputStream();
        try (var deflater = new Deflater(); var inflater = new Inflater()) {
            deflater.setDictionary(dictionary);
            int[] flushes = {Deflater.NO_FLUSH, Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH};
            for (int i = 0; i < 6; i++) {
                deflater.setInput(data, i * 100_000, 100_000);
                drain(deflater, flushes[i % 3], out);
                deflater.setLevel(i * 2 % 10);
                deflater.setStrategy(i % 3);
            }
            for (deflater.finish(); !deflater.finished(); ) {
                drain(deflater, Deflater.NO_FLUSH, out);
            }
            show("deflated", () -> List.of(deflater.getBytesRead(), deflater.getBytesWritten() == out.size(), deflater.getAdler(), out.size() < data.length));
            out.write("tail".getBytes());
            inflater.setInput(ByteBuffer.allocateDirect(out.size()).put(out.toByteArray()).flip());
            show("dictionary", () -> List.of(inflater.inflate(back), inflater.needsDictionary(), inflater.getAdler()));
            show("wrong dictionary", () -> { inflater.setDictionary(data); return null; });
            inflater.setDictionary(ByteBuffer.allocateDirect(999).put(dictionary).flip());
            show("inflated", () -> List.of(inflater.inflate(back), Arrays.equals(data, back), inflater.finished(), inflater.getRemaining(), inflater.getAdler()));

            deflater.reset();
            inflater.reset();
            ByteBuffer packed = ByteBuffer.allocateDirect(2000), unpacked = ByteBuffer.allocateDirect(2000);
            deflater.setInput(dictionary);
            deflater.deflate(packed, Deflater.SYNC_FLUSH);
            inflater.setInput(packed.flip());
            show("flushed", () -> List.of(inflater.inflate(unpacked), inflater.needsInput(), inflater.finished()));
        }
        for (int level = -2; level <= 9; level++) {
            int chosen = level;
            show("header " + level, () -> {
                var stream = new ByteArrayOutputStream();
                new DeflaterOutputStream(stream, new Deflater(chosen)).close();
                return HexFormat.of().formatHex(stream.toByteArray(), 0, 2);
            });
        }
        for (String hex : List.of("789c4b04000062006299", "789c4b0400006200", "789c4b040000620063", "789d", "789c07", "789c0302", "789c0101000000")) {
            show(hex, () -> inflate(hex));
        }

        var members = new ByteArrayOutputStream();
        for (int size : new int[] {0, 1, 70_000}) {
            try (var gzip = new GZIPOutputStream(members)) {
                gzip.write(data, 0, size);
            }
        }
        show("gzip members", () -> new GZIPInputStream(new ByteArrayInputStream(members.toByteArray())).readAllBytes().length);
        for (Checksum checksum : List.of(new CRC32(), new Adler32())) {
            checksum.update(-3);
            checksum.update(data, 3, 100_001);
            checksum.update(ByteBuffer.allocateDirect(999).put(dictionary).position(5));
            System.out.println(checksum.getValue());
        }
    }
}
