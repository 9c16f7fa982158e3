import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * Defines and drops loaders, and never asks for a collection. The arguments are a plug-in's name and a count.
 * After each tenth it prints the loaders so far, the classes unloaded, and the peak of resident megabytes.
 */
public class Loaders {
    static byte[] fileOf(String name) {
        try (var in = Loaders.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }

    public static final byte[] PLAIN = fileOf("Loaders$Plain");

    public interface Shared {
        Shared self(Shared other);
    }

    // Each plug-in returns one more than its argument.
    public static class Plain implements IntUnaryOperator, Shared {
        static final int[] TABLE = new int[16];

        public Shared self(Shared other) { return this; }

        public int applyAsInt(int n) { return n + 1 + TABLE[n & 15]; }
    }

    public static class Hot implements IntUnaryOperator {
        public int applyAsInt(int n) {
            int mixed = n;
            for (int i = 0; i < (n % 16 == 0 ? 400_000 : 100); i++) mixed = step(mixed, i);
            return n + 1 + (mixed & 1);
        }

        int step(int mixed, int i) { return (mixed * 31 + i) * 2; }
    }

    public static class Lambdas implements IntUnaryOperator {
        public int applyAsInt(int n) {
            IntUnaryOperator add = m -> m + n;
            return add.applyAsInt(Integer.parseInt(("#" + n % 1 + 1).substring(1)));
        }
    }

    public static class Proxies implements IntUnaryOperator, java.lang.reflect.InvocationHandler {
        public Object invoke(Object proxy, java.lang.reflect.Method method, Object[] arguments) { return (int) arguments[0] + 1; }

        public int applyAsInt(int n) {
            return ((IntUnaryOperator) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {IntUnaryOperator.class}, this)).applyAsInt(n);
        }
    }

    public static class Hidden implements IntUnaryOperator {
        public int applyAsInt(int n) {
            try {
                return make(MethodHandles.lookup().defineHiddenClass(PLAIN, true).lookupClass()).applyAsInt(n);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static IntUnaryOperator make(Class<?> type) throws ReflectiveOperationException {
        return (IntUnaryOperator) type.getConstructor().newInstance();
    }

    static class Plugin extends ClassLoader {
        Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }
    }

    static int peakMegabytes() throws java.io.IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmHWM")).findFirst().orElseThrow();
        return Integer.parseInt(line.replaceAll("\\D", "")) / 1024;
    }

    public static void main(String[] args) throws Exception {
        byte[][] files = Arrays.stream(args[0].split(",")).map(name -> fileOf("Loaders$" + name)).toArray(byte[][]::new);
        int count = Integer.parseInt(args[1]);
        for (int done = 0; done < count; ) {
            int next = make(new Plugin().define(files[done % files.length])).applyAsInt(done);
            if (next != ++done) throw new IllegalStateException("plug-in " + done + " gives " + next);
            if (done % (count / 10) == 0) {
                System.out.println(done + " " + ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() + " " + peakMegabytes());
            }
        }
    }
}
