// Small kernels in many styles, each a static method that returns a checksum.
// With no argument, lists them. With one, repeats it, and prints its checksum and its mean time, once warm, in microseconds.
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

public class Main {
    static final List<Class<?>> GROUPS = List.of(Numeric.class, Structures.class, Text.class, Library.class,
            Services.class, Threads.class, Introspection.class, Platform.class, Resources.class);

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            for (Class<?> group : GROUPS) {
                Arrays.stream(group.getDeclaredMethods()).filter(m -> Modifier.isPublic(m.getModifiers()))
                        .map(m -> group.getName() + "." + m.getName()).sorted().forEach(System.out::println);
            }
            return;
        }
        String[] name = args[0].split("\\.");
        Method kernel = Class.forName(name[0]).getMethod(name[1]);
        long half = Long.getLong("milliseconds", 3000) * 1_000_000 / 2, elapsed = 0, runs = 0;
        Object checksum = kernel.invoke(null);
        for (int round = 0; round < 2; round++) { // the first warms up
            long start = System.nanoTime();
            for (runs = 0; (elapsed = System.nanoTime() - start) < half; runs++) {
                Object result = kernel.invoke(null);
                if (!checksum.equals(result)) throw new AssertionError(checksum + " became " + result);
            }
        }
        System.out.println(checksum + " " + elapsed / runs / 1000);
    }
}
