import java.lang.reflect.Proxy;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Uses every part of the cache, and prints what a program could tell of it. */
public class Tour {
    static int say(String event) {
        System.out.println(event);
        return 1;
    }

    interface Plain { int MARK = say("Plain is initialised"); void run(); }
    interface WithDefault { int MARK = say("WithDefault is initialised"); void run(); default void unused() {} }
    static class Base { static { say("Base is initialised"); } }
    static class Derived extends Base { static final int STEP = say("Derived is initialised") + 2; }
    static class Late { static int count = say("Late is initialised"); }
    static class Broken { static int value = 1 / (say("Broken is initialised") - 1); }
    enum Colour { RED, GREEN, BLUE, BLACK, WHITE, GREY }
    record Point(int x, String name) {}

    static int hot(int i) { return i == 150_000 ? Late.count : i % Derived.STEP; }

    static String kind(Object o) {
        return switch (o) {
            case Point(int x, String name) when x > 0 -> name;
            case Colour c -> c.name();
            default -> "other";
        };
    }

    public static void main(String[] args) throws Exception {
        say("main starts, first edition");
        ((Plain) () -> say("plain")).run();
        ((WithDefault) () -> say("with a default")).run();
        int sum = 0;
        for (int i = 0; i < 200_000; i++) {
            sum += hot(i);
            if (i == 149_999) say("just before Late");
            if (i % 20_000 == 0) Thread.sleep(2); // lets the optimiser work on a busy machine
        }
        say("sum " + sum);
        say(Stream.of(new Point(1, "one"), Colour.RED, 3).map(Tour::kind).collect(Collectors.joining(" ")) + " " + new Point(2, null));
        Proxy.newProxyInstance(Tour.class.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> m.getName()).toString();
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                say("value " + Broken.value);
            } catch (LinkageError e) {
                e.printStackTrace();
            }
        }
        Function<String, Integer> parse = Integer::parseInt;
        parse.apply("the end");
    }
}
