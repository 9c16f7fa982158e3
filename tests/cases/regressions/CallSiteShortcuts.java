// Call sites that are bound to adapters behave as those that java.lang.invoke links.
import java.io.*;
import java.util.*;
import java.util.function.*;

public class CallSiteShortcuts {
    record Empty() {}
    record Everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) {}
    record Größe<T>(T höhe, T 幅) {}
    record Noisy(String name) {
        @Override public boolean equals(Object other) { System.out.println("equals " + name); return true; }
        @Override public int hashCode() { System.out.println("hashCode " + name); return name.length(); }
        @Override public String toString() { System.out.println("toString " + name); return null; }
    }
    enum Colour { RED, GREEN }
    interface Announced {
        Object MARK = announce();
        void run();
        default void unused() {}
    }

    static Object announce() {
        System.out.println("Announced is initialised");
        return null;
    }

    static void concatenate(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object o) {
        System.out.println("" + z + b + c + s + i + j + f + d + text + o);
        System.out.println("<" + c + ">" + "é" + j + "€");
        System.out.println(("tags \u0001 and \u0002 " + i + " \u0000 " + text).chars().boxed().toList());
        System.out.println(("" + text == text) + " " + (i + "").length());
    }

    static String describe(Object o) {
        return switch (o) {
            case null -> "nothing";
            case Integer n when n > 0 -> "positive";
            case Integer n -> "whole";
            case Colour c when c == Colour.RED -> "red";
            case Größe<?>(String a, String b) -> a + b;
            case int[] array -> "array";
            default -> "other";
        };
    }

    static String word(String s) {
        return switch (s) {
            case "one" -> "1";
            case String long_ when long_.length() > 3 -> "long";
            default -> "short";
        };
    }

    static Supplier<String> constant() { return () -> "constant"; }

    public static void main(String[] args) throws Exception {
        concatenate(true, (byte) -128, 'x', (short) -1, Integer.MIN_VALUE, Long.MIN_VALUE, Float.NaN, -0.0, null, null);
        concatenate(false, (byte) 7, '語', (short) 300, 0, Long.MAX_VALUE, 1e10f, 1e-300, "テキスト", new Noisy("n"));

        Everything a = new Everything(true, (byte) -1, 'c', (short) -2, 3, 4L << 40, Float.NaN, 0.0, "t", null);
        System.out.println(a + " " + a.hashCode() + " " + a.equals(null) + " " + a.equals("t"));
        System.out.println(a.equals(new Everything(true, (byte) -1, 'c', (short) -2, 3, 4L << 40, Float.NaN, 0.0, "t", null)));
        System.out.println(a.equals(new Everything(true, (byte) -1, 'c', (short) -2, 3, 4L << 40, Float.NaN, -0.0, "t", null)));
        System.out.println(a.equals(new Everything(true, (byte) -1, 'c', (short) -2, 3, 4L << 41, Float.NaN, 0.0, "t", null)));
        System.out.println(new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()));
        var pair = new Größe<>(new Noisy("first"), new Noisy("second"));
        System.out.println(pair.equals(new Größe<>(new Noisy("a"), new Noisy("b"))) + " " + pair.hashCode() + " " + pair);

        for (Object o : new Object[] {null, 1, -1, Colour.RED, Colour.GREEN, new Größe<>("a", "b"), pair, new int[0]}) {
            System.out.println(describe(o));
        }
        System.out.println(word("one") + word("three") + word("two"));

        long big = args.length + (1L << 40);
        double half = 0.5;
        LongFunction<String> captures = n -> n + " " + big + " " + half + " " + a.text();
        System.out.println(captures.apply(1) + " " + (constant() == constant()));
        Class<?> spun = captures.getClass();
        System.out.println(spun.isHidden() + " " + spun.getNestHost() + " " + spun.getDeclaredMethods().length + " "
            + (spun.getProtectionDomain() == CallSiteShortcuts.class.getProtectionDomain()));
        System.out.println("before");
        Announced announced = () -> System.out.println("ran");
        announced.run();

        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject((IntSupplier & Serializable) () -> (int) (big >> 39));
        System.out.println(((IntSupplier) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).getAsInt());
        Supplier<List<String>> fails = () -> Arrays.stream(new Throwable().getStackTrace()).map(e -> e.getMethodName()).toList();
        System.out.println(fails.get());
    }
}
