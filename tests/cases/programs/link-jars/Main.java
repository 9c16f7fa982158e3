import module java.base;

/** Loads and links, without initialising, every class of some jars, and prints each verdict. */
public class Main {
    public static void main(String[] jars) throws IOException {
        try (var out = new PrintWriter(System.out)) {
            for (String jar : jars)
                try (var file = new ZipFile(jar);
                     var loader = new URLClassLoader(new URL[] {Path.of(jar).toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
                    file.stream().map(ZipEntry::getName).filter(entry -> entry.endsWith(".class") && !entry.contains("-"))
                        .map(entry -> entry.substring(0, entry.lastIndexOf('.')).replace('/', '.'))
                        .forEach(name -> out.println(name + " " + verdict(name, loader)));
                }
        }
    }

    static String verdict(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader).getFields(); // reflection links a class
            return "ok";
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            return e.getClass().getSimpleName();
        }
    }
}
