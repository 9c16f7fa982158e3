// Several agents' transformers, class paths, and questions about loaded classes.
// gc-stress: -Xcortado:gc-stress=20000
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.lang.invoke.MethodHandles;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.JarFile;

class Target { static String text() { return "<........>"; } }
class Unnamed { static String text() { return "<........>"; } }
class Hidden {}
class Spoiled {}
class Untouched { static String text() { return "<........>"; } }
class UsedByTransformer { static String text() { return "<........>"; } }
class Trigger {}
class LateBoot {}
class LateSystem {}

public class Main {
    static byte[] read(String name) throws Exception {
        try (var in = Main.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    /** Puts its letter in place of the next dot of a class's text. */
    record Marker(char letter) implements ClassFileTransformer {
        public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
            if (name != null && !name.equals("Target") && !name.equals("UsedByTransformer")) {
                return null;
            }
            int dot = new String(file, ISO_8859_1).indexOf('>', new String(file, ISO_8859_1).indexOf("\u0000\n<"));
            while (file[dot - 1] == '.') {
                dot--;
            }
            System.out.println(new StringBuilder().append(letter).append(" sees ").append(name).append(' ').append(redefined).append(' ')
                .append(module == loader.getUnnamedModule()).append(' ').append(domain != null));
            byte[] changed = file.clone();
            changed[dot] = (byte) letter;
            return changed;
        }
    }

    interface Action { void run() throws Throwable; }

    static void attempt(String what, Action action) {
        try {
            action.run();
            System.out.println(what + ": done");
        } catch (Throwable e) {
            System.out.println(what + ": " + e.toString().replaceAll("@.*", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        Instrumentation able = Agent.all.get(0), redefining = Agent.all.get(1), plain = Agent.all.get(2);
        System.out.println(Hook.class.getClassLoader() + " " + (ClassLoader.getPlatformClassLoader().getResource("Hook.class") != null)
            + " " + Agent.class.getClassLoader().getName() + " " + System.getProperty("java.class.path").contains(".jar"));
        attempt("retransform", () -> plain.retransformClasses(Main.class));
        attempt("redefine", () -> able.redefineClasses());
        order(able, redefining, plain);
        failures(plain);
        paths(plain, args[0]);
        questions(plain);
        Library.run(able);
    }

    static void order(Instrumentation able, Instrumentation redefining, Instrumentation plain) throws Exception {
        Marker a = new Marker('a'), b = new Marker('b'), c = new Marker('c'), x = new Marker('X'), y = new Marker('Y');
        able.addTransformer(x, true);
        able.addTransformer(a);
        redefining.addTransformer(y, true);
        plain.addTransformer(b);
        plain.addTransformer(c);
        System.out.println("loaded: " + Target.text());
        able.removeTransformer(x);
        able.retransformClasses(Target.class);
        System.out.println("retransformed: " + Target.text());
        plain.removeTransformer(b);
        redefining.redefineClasses(new ClassDefinition(Target.class, read("Target")));
        System.out.println("redefined: " + Target.text());
        redefining.removeTransformer(y);
        redefining.retransformClasses(Target.class);
        System.out.println("restored: " + Target.text());

        byte[] unnamed = read("Unnamed");
        var text = new ClassLoader() {
            Class<?> define() { return defineClass(null, unnamed, 0, unnamed.length); }
        }.define().getDeclaredMethod("text");
        text.setAccessible(true);
        System.out.println("without a name: " + text.invoke(null));
        able.removeTransformer(a);
        plain.removeTransformer(c);
    }

    static void failures(Instrumentation agent) throws Exception {
        List<String> seen = new ArrayList<>();
        ClassFileTransformer transformer = new ClassFileTransformer() {
            public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
                if (loader != null || name.equals("java/util/zip/CRC32C")) {
                    seen.add(name + " in " + module.getName());
                }
                return switch (name) {
                    case "Spoiled" -> Arrays.copyOf(file, 20);
                    case "Untouched" -> throw new IllegalStateException();
                    case "Trigger" -> UsedByTransformer.text() == null ? null : new byte[0];
                    case "java/sql/Date" -> file;
                    default -> null;
                };
            }
        };
        String linked = seen + " in " + seen;
        agent.addTransformer(transformer);
        attempt("bad file", () -> new Spoiled());
        attempt("throwing", () -> System.out.println(Untouched.text()));
        attempt("empty", () -> new Trigger());
        attempt("hidden", () -> MethodHandles.lookup().defineHiddenClass(read("Hidden"), true));
        new java.util.zip.CRC32C();
        Module sql = ModuleLayer.boot().findModule("java.sql").get();
        System.out.println("reads the agent: " + sql.canRead(Main.class.getModule()));
        new java.sql.Date(0);
        System.out.println("reads the agent: " + sql.canRead(Main.class.getModule()) + " " + sql.canRead(Hook.class.getModule()));
        agent.removeTransformer(transformer);
        System.out.println(seen);
    }

    static void paths(Instrumentation agent, String build) throws Exception {
        attempt("before", () -> Class.forName("LateBoot"));
        agent.appendToBootstrapClassLoaderSearch(new JarFile(build + "/late-boot.jar"));
        agent.appendToSystemClassLoaderSearch(new JarFile(build + "/late-system.jar"));
        System.out.println(Class.forName("LateBoot").getClassLoader() + " " + Class.forName("LateSystem").getClassLoader().getName());
        attempt("closed module", () -> String.class.getDeclaredField("value").setAccessible(true));
        agent.redefineModule(String.class.getModule(), Set.of(), Map.of(), Map.of("java.lang", Set.of(Main.class.getModule())), Set.of(), Map.of());
        attempt("opened module", () -> String.class.getDeclaredField("value").setAccessible(true));
    }

    static void questions(Instrumentation agent) {
        Runnable lambda = () -> {};
        List<Class<?>> samples = List.of(Main.class, String.class, Target[][].class, long[].class, int.class, lambda.getClass(), Hook.class, java.util.zip.CRC32C.class);
        for (Class<?>[] listed : List.of(agent.getAllLoadedClasses(), agent.getInitiatedClasses(null), agent.getInitiatedClasses(Main.class.getClassLoader()),
                agent.getInitiatedClasses(new ClassLoader() {}))) {
            Set<Class<?>> set = new HashSet<>(Arrays.asList(listed));
            System.out.println(samples.stream().map(set::contains).toList() + " distinct: " + (set.size() == listed.length));
        }
        System.out.println(agent.getObjectSize(new long[1000]) - agent.getObjectSize(new long[0]) + " " + (agent.getObjectSize(new Object()) >= 8));
    }
}
