import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** The library methods that have generated or Go replacements, through their public callers. */
public class Intrinsics {
    interface Step { Object run() throws Exception; }

    static final Random random = new Random(5);

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e + " at " + e.getStackTrace()[0].getMethodName());
        }
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static String text(int length) {
        String alphabet = "aab\u00e9\u6161".substring(0, 1 + random.nextInt(5));
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i++) text.append(alphabet.charAt(random.nextInt(alphabet.length())));
        return text.toString();
    }

    static int strings() {
        int hash = 0;
        for (int i = 0; i < 400; i++) {
            String a = text(i % 100), b = text(i % 7);
            hash = Objects.hash(hash, a, a.indexOf(b), a.indexOf(b, i % 9), a.indexOf(0x6161), a.indexOf('b', 3), a.compareTo(b),
                    a.equals(new String(a.toCharArray())), a + b, new String(a.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8),
                    Arrays.hashCode(a.getBytes(StandardCharsets.ISO_8859_1)), StandardCharsets.US_ASCII.encode(a),
                    StandardCharsets.ISO_8859_1.encode(a), Arrays.mismatch(a.toCharArray(), (a + b).toCharArray()));
        }
        return hash;
    }

    static String digest(String algorithm) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        for (int length : new int[] {0, 1, 63, 64, 129, 1000}) digest.update(bytes(length));
        return HexFormat.of().formatHex(digest.digest());
    }

    static int cipher(String transformation, int keySize, int ivSize) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        SecretKeySpec key = new SecretKeySpec(bytes(keySize), transformation.split("/")[0]);
        byte[] iv = bytes(ivSize), plain = bytes(9001);
        var parameters = transformation.contains("GCM") ? new GCMParameterSpec(128, iv) : ivSize > 0 ? new IvParameterSpec(iv) : null;
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] secret = new byte[cipher.getOutputSize(plain.length)];
        int written = cipher.update(plain, 0, 37, secret);
        cipher.doFinal(plain, 37, plain.length - 37, secret, written);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        return Arrays.mismatch(plain, cipher.doFinal(secret)) * Arrays.hashCode(secret);
    }

    static int numbers() {
        int hash = 0;
        for (int bits = 33; bits < 5000; bits += bits / 3) {
            BigInteger a = new BigInteger(bits, random), b = new BigInteger(bits / 2 + 40, random);
            hash = Objects.hash(hash, a.multiply(b), a.pow(2), b.modPow(BigInteger.valueOf(65537), a.setBit(0)));
        }
        return hash;
    }

    /** HotSpot may raise the error a little after the access. */
    static Object truncatedMapping() throws Exception {
        try (FileChannel file = FileChannel.open(Files.write(Path.of("mapped"), new byte[8192]), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, 8192);
            file.truncate(0);
            return "read " + mapped.get(5000) + Files.size(Path.of("mapped"));
        } catch (InternalError e) {
            return e.getClass();
        }
    }

    public static void main(String[] args) {
        show("strings", Intrinsics::strings);
        show("numbers", Intrinsics::numbers);
        for (String algorithm : List.of("MD2", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512/256", "SHA3-256")) {
            show(algorithm, () -> digest(algorithm));
        }
        show("CRC32C", () -> {
            CRC32C crc = new CRC32C();
            crc.update(bytes(100), 3, 90);
            crc.update(ByteBuffer.allocateDirect(50).put(bytes(50)).position(7));
            return crc.getValue();
        });
        show("DESede", () -> cipher("DESede/CBC/PKCS5Padding", 24, 8));
        show("ECB", () -> cipher("AES/ECB/PKCS5Padding", 16, 0));
        show("CBC", () -> cipher("AES/CBC/PKCS5Padding", 24, 16));
        show("CTR", () -> cipher("AES/CTR/NoPadding", 32, 16));
        show("GCM", () -> cipher("AES/GCM/NoPadding", 32, 12));

        for (double x : new double[] {0, -0.0, 1, -1, 0.5, 10, 1e-310, 1e300, Double.NaN, Double.NEGATIVE_INFINITY}) {
            show("math of " + x, () -> List.of(Math.sqrt(x), Math.floor(x), Math.rint(x), (float) Math.exp(x), (float) Math.log(x),
                    (float) Math.log10(x), (float) Math.sin(x), (float) Math.cos(x), (float) Math.tan(x),
                    (float) Math.pow(x, 3), (float) Math.pow(2, x), (float) Math.pow(-2, x), Math.fma(x, x, -1)));
        }

        String[] strings = new String[3];
        show("store", () -> { System.arraycopy(new Object[] {"a", 1, "c"}, 0, strings, 0, 3); return "done"; });
        show("stored", () -> Arrays.toString(strings));
        show("bounds", () -> { System.arraycopy(strings, 1, strings, 0, 3); return "done"; });
        show("fill", () -> { Arrays.fill(new int[2], 1, 3, 0); return "done"; });
        show("negative", () -> Array.newInstance(int.class, -1));
        show("unowned", () -> { strings.notify(); return "done"; });
        show("truncated", Intrinsics::truncatedMapping);
    }
}
