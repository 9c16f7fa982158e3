import java.util.*;
import java.util.function.*;

/** Prints what depends on identity hashes, between steps that a filled cache spares the library. */
public class Hashes {
    enum Colour { RED, GREEN, BLUE, BLACK, WHITE, GREY }

    public static void main(String[] args) {
        System.out.println(new Object().hashCode());
        Function<Object, String> kind = o -> switch (o) {
            case Colour c -> "colour";
            case Class<?> c -> "class";
            default -> "other";
        };
        System.out.println(kind.apply(Colour.RED) + new HashSet<>(List.of(Colour.values()).reversed()));
        System.out.println(new HashSet<>(Arrays.asList(String.class, Object.class, Hashes.class, Colour.class, Function.class, int.class)));
        System.out.println(new Object().hashCode());
    }
}
