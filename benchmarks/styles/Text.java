// Strings and their library.
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

public class Text {
    static final String PROSE;
    static {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 20_000; i++) text.append(Integer.toString(Numeric.INTS[i % 3000] >>> 8 + i % 16, 36)).append(i % 12 == 11 ? ".\n" : " ");
        PROSE = text.toString();
    }
    static final String WIDE = PROSE.replace('q', '\u0436');

    public static long scanning() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            String text = round % 2 == 0 ? PROSE : WIDE;
            for (int i = 0; i < text.length(); i++) sum += Character.isLetter(text.charAt(i)) ? 1 : Character.isWhitespace(text.charAt(i)) ? 2 : 3;
        }
        return sum;
    }

    public static long building() {
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += new StringBuilder().append("item ").append(i).append(':').append(i * 31L).toString().length();
            sum += ("<" + i + "|" + (char) ('a' + i % 26) + ">").hashCode();
        }
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < 500_000; i++) letters.append((char) ('a' + i % 26));
        return sum + letters.reverse().length();
    }

    public static long wordCounts() {
        Map<String, Integer> counts = new HashMap<>();
        for (String line : PROSE.split("\n")) for (String word : line.split(" ")) counts.merge(word.toUpperCase(Locale.ROOT).trim(), 1, Integer::sum);
        return new TreeMap<>(counts).firstKey().hashCode() + counts.size();
    }

    public static long expressions() {
        long found = 0;
        for (Matcher m = Pattern.compile("\\b([a-f]\\w*?)(\\d+)\\b|z{2,}").matcher(PROSE); m.find(); ) found += m.end();
        return found + PROSE.replaceAll("[aeiou]+", "_").length();
    }

    public static long formatting() {
        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += String.format(Locale.ROOT, "%05d %-8s %.3f", i, "x", Numeric.DOUBLES[i]).length();
        return sum;
    }

    public static long numbers() {
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += Double.parseDouble(Double.toString(Numeric.DOUBLES[i])) + Long.parseLong(Long.toString(Numeric.INTS[i]));
        return (long) sum;
    }

    public static long coding() {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            for (String text : List.of(PROSE, WIDE)) sum += new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).toCharArray().length;
        }
        return sum;
    }

    public static long base64() {
        long sum = 0;
        for (int round = 0; round < 50; round++) sum += Base64.getDecoder().decode(Base64.getEncoder().encode(Numeric.BYTES))[round];
        return sum;
    }

    public static long searching() {
        long sum = 0;
        for (int at = 0; at < 50_000; at++) {
            String piece = PROSE.substring(at, at + 12);
            sum += piece.indexOf(' ') + piece.indexOf("a1") + piece.compareTo("m") + (piece.startsWith("1") ? 1 : 0) + (piece.equalsIgnoreCase(PROSE) ? 1 : 0);
            sum += switch (piece.substring(0, 2)) { case "ab" -> 1; case "1 " -> 2; case "zz" -> 3; default -> 0; };
        }
        return sum;
    }
}
