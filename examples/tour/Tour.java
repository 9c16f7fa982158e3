import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Loads Counter with a loader of its own, runs it, and lets it go. */
public class Tour {
    public static void main(String[] args) throws Exception {
        visit();
        System.gc();
    }

    static void visit() throws Exception {
        URL[] folders = {Path.of("plugin").toUri().toURL()};
        try (var loader = new URLClassLoader("plugin", folders, null)) {
            var counter = (Runnable) loader.loadClass("Counter").getMethod("make").invoke(null);
            counter.run();
        }
    }
}
