import java.io.*;
import java.lang.invoke.*;
import java.nio.file.*;

/** Prints what this JVM makes of each length-prefixed class in a file: "link" links them, "run" also calls run(). */
public class Judge extends ClassLoader {
    public static void main(String[] args) throws IOException {
        var out = new StringBuilder();
        var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(Path.of(args[1]))));
        while (in.available() > 0) {
            String verdict;
            try {
                verdict = new Judge().judge(in.readNBytes(in.readInt()), args[0].equals("run"));
            } catch (Throwable e) {
                verdict = e.getClass().getName() + ": " + String.valueOf(e.getMessage()).replaceAll("(?s)\nException Details.*", "");
            }
            out.append(verdict.replaceAll("[^ -~]+", "?")).append('\n');
        }
        System.out.print(out);
    }

    String judge(byte[] bytes, boolean run) throws Throwable {
        Class<?> c = defineClass(null, bytes, 0, bytes.length);
        if (run) return String.valueOf(c.getMethod("run").invoke(null));
        try {
            // Looking for a method links the class without initialising it.
            MethodHandles.privateLookupIn(c, MethodHandles.lookup()).findStatic(c, "no such method", MethodType.methodType(void.class));
        } catch (NoSuchMethodException e) {
            return "ok";
        } catch (IllegalAccessException e) {
            throw e.getCause();
        }
        throw new AssertionError();
    }
}
