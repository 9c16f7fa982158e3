import java.nio.file.*;
import java.util.*;
import javax.tools.ToolProvider;

/** Compiles many folders in one JVM. The arguments are pairs: a folder, and its class path. */
public class Build {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 2) {
            var line = new ArrayList<>(List.of("-nowarn", "-proc:none", "-implicit:none", "-d", args[i], "-cp", args[i + 1]));
            try (var files = Files.walk(Path.of(args[i]))) {
                files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(line::add);
            }
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, line.toArray(String[]::new)) != 0) System.exit(1);
        }
    }
}
