// Short repetitive messages compress, into the same bytes as with zlib.
import module java.base;

public class ShortMessagesShrink {
    public static void main(String[] args) {
        for (String text : List.of("", "a", "tick tock tick tock tick tock", "=".repeat(120), "{\"id\":1,\"ids\":[1,1,1],\"id2\":1}"))
            for (String dictionary : List.of("", "the tick and the tock")) {
                try (var deflater = new Deflater()) {
                    if (!dictionary.isEmpty()) deflater.setDictionary(dictionary.getBytes());
                    deflater.setInput(text.getBytes());
                    deflater.finish();
                    byte[] out = new byte[200];
                    System.out.println(HexFormat.of().formatHex(out, 0, deflater.deflate(out)));
                }
            }
    }
}
