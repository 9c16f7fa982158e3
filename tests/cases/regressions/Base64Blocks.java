// Base64 agrees for every short length and alphabet, with stray characters and with little room.
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;

public class Base64Blocks {
    static int decode(Base64.Decoder decoder, byte[] text, int room) {
        byte[] into = new byte[room];
        try {
            return decoder.decode(text, into) + Arrays.hashCode(into);
        } catch (IllegalArgumentException e) {
            return e.getMessage().hashCode() + Arrays.hashCode(into);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int length = 0; length < 140; length++) {
            byte[] data = new byte[length];
            random.nextBytes(data);
            long hash = 0;
            for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder())) {
                byte[] text = encoder.encode(data), damaged = text.clone();
                if (length > 0) damaged[random.nextInt(text.length)] = (byte) (2 * length + random.nextInt(2));
                hash = hash * 31 + Arrays.hashCode(text);
                for (Base64.Decoder decoder : List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder())) {
                    hash = hash * 31 + decode(decoder, text, length) + decode(decoder, damaged, length + 5);
                }
            }
            System.out.println(length + " " + hash);
        }
    }
}
