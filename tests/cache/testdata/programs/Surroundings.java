import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;

/** Prints what a run takes from outside. With an argument, it prints what should be random. */
public class Surroundings {
    public static void main(String[] args) {
        if (args.length > 0) {
            System.out.println(new Random().nextLong());
            System.out.println(Math.random());
            System.out.println(ThreadLocalRandom.current().nextLong());
            System.out.println(new SplittableRandom().nextLong());
            System.out.println(UUID.randomUUID());
            System.out.println(Set.of("abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("")));
            return;
        }
        for (String name : List.of("setting", "user.dir", "user.home", "java.io.tmpdir", "java.class.path", "native.encoding"))
            System.out.println(System.getProperty(name));
        System.out.println(System.getenv("SETTING"));
        System.out.println(Path.of("x").toAbsolutePath());
        System.out.println(Surroundings.class.getProtectionDomain().getCodeSource().getLocation());
        System.out.println(Locale.getDefault() + String.format(" %,.1f ", 1234.5) + "title".toUpperCase().codePointAt(1));
        System.out.println(TimeZone.getDefault().getID() + " " + Charset.defaultCharset());
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.out.println(Integer.valueOf(500) == Integer.valueOf(500));
        System.out.println(Surroundings.class.desiredAssertionStatus() + " " + HashMap.class.desiredAssertionStatus());
    }
}
