import java.nio.file.*;
import java.util.*;
import java.util.function.IntBinaryOperator;

/**
 * Makes a Subject hot, first with a second argument of 0 and then of 1; given an argument, with
 * both in turn. Its classes come from the class path or, with -Dloaders=A+B,C, from the folder
 * "classes" by a loader for each group. A loader asks the others for names outside its group.
 */
public class Driver {
    static final List<Group> groups = new ArrayList<>();

    static class Group extends ClassLoader {
        final List<String> names;

        Group(String names) { this.names = List.of(names.split("\\+")); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!names.contains(name)) {
                for (Group other : groups) if (other.names.contains(name)) return other.loadClass(name);
            }
            try {
                byte[] file = Files.readAllBytes(Path.of("classes", name + ".class"));
                return defineClass(name, file, 0, file.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        String loaders = System.getProperty("loaders");
        if (loaders != null) for (String names : loaders.split(",")) groups.add(new Group(names));
        try {
            ClassLoader loader = groups.isEmpty() ? Driver.class.getClassLoader() : groups.get(0);
            var subject = (IntBinaryOperator) loader.loadClass("Subject").getConstructor().newInstance();
            for (int phase = 0; phase < 2; phase++) {
                int sum = 0;
                for (int round = 0; round < 8; round++) {
                    for (int i = 0; i < 20_000; i++) sum = 31 * sum + subject.applyAsInt(i, args.length > 0 ? i & 1 : phase);
                    Thread.sleep(2); // lets the optimiser work on a busy machine
                }
                System.out.println(sum);
            }
        } catch (LinkageError | AssertionError | ReflectiveOperationException e) {
            for (Throwable t = e; t != null; t = t.getCause()) System.out.println(t.getClass().getName());
        }
    }
}
