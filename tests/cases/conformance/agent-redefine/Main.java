// Redefinition: what changes, what goes on, and what is refused.
// gc-stress: -Xcortado:gc-stress=2000
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Main {
    static Instrumentation agent;

    public static void premain(String arguments, Instrumentation instrumentation) { agent = instrumentation; }

    interface Action { void run() throws Throwable; }

    static void attempt(String what, Action action) {
        try {
            action.run();
            System.out.println(what + ": done");
        } catch (Throwable e) {
            System.out.println(what + ": " + e);
        }
    }

    static byte[] replace(byte[] file, String from, String to) {
        return new String(file, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    static byte[] file(String name, char version) {
        String other = name.replace('1', version);
        try (var in = Main.class.getResourceAsStream(other + ".class")) {
            return replace(in.readAllBytes(), other, name);
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }

    static ClassDefinition version(Class<?> c, char version) { return new ClassDefinition(c, file(c.getName(), version)); }

    static void redefine(Class<?> c, char version) {
        try {
            agent.redefineClasses(version(c, version));
        } catch (ClassNotFoundException | UnmodifiableClassException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        calls();
        running();
        hot();
        reflection();
        refusals();
        concurrent();
        unloading();
        toggling();
        bootstraps();
    }

    static void calls() throws Throwable {
        Calls_1 object = new Calls_1(5), derived = new Derived();
        Face_1 face = new Face_1() {};
        Supplier<String> lambda = object.lambda(), reference = Calls_1::statics;
        Method method = Calls_1.class.getDeclaredMethod("virtuals");
        MethodHandle handle = MethodHandles.lookup().findStatic(Calls_1.class, "statics", MethodType.methodType(String.class));
        for (char version : "2121".toCharArray()) {
            agent.redefineClasses(version(Calls_1.class, version), version(Face_1.class, version));
            System.out.println(List.of(Calls_1.statics(), object.virtuals(), derived.virtuals(), new Derived().virtuals(), object.kept(),
                object.nested(), lambda.get(), object.lambda().get(), reference.get(), method.invoke(object), (String) handle.invokeExact(),
                object.many(1, 2, 3, 4, 5, 6, 7, 8), object.catches(), Calls_1.make() instanceof Calls_1, face.greet(), Face_1.fixed()));
        }
        redefine(Late_1.class, '2');
        System.out.println(Late_1.state);
        redefine(Point_1.class, '2');
        System.out.println(new Point_1(1, 2) + " " + new Point_1(1, 2).equals(new Point_1(1, 2)) + " " + Point_1.class.getRecordComponents()[1]);
        for (char version : "212".toCharArray()) {
            redefine(Native_1.class, version);
            attempt("missing", () -> System.out.println(Native_1.missing()));
            attempt("present", () -> System.out.println(Native_1.present()));
        }
    }

    static void running() {
        for (int i = 0; i < 20_000; i++) {
            Running_1.callee();
        }
        System.out.println(Running_1.run(() -> redefine(Running_1.class, '2')));
        System.out.println(Running_1.run(null));
    }

    static int sum(Hot_1 hot) { return hot.step() + Hot_1.constant() + ((Hot_1) Hot_1.fresh()).step(); }

    /** Changes the class under a hot loop that has it inlined. */
    static long loop(Hot_1 hot, int count, char version) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += sum(hot);
            if (i == count - 1000) {
                redefine(Hot_1.class, version);
            }
        }
        return total;
    }

    static void hot() throws InterruptedException {
        Hot_1 hot = new Hot_1();
        for (char version : "23121".toCharArray()) {
            System.out.println(loop(hot, 400_000, version) + " " + Hot_1.made);
        }
        // This loop has no call once it is optimised, so only invalidation can end it.
        Thread spinner = new Thread(() -> { while (Hot_1.constant() == 1) {} });
        spinner.start();
        Thread.sleep(200);
        redefine(Hot_1.class, '2');
        spinner.join();
        System.out.println("the spinner has ended");
    }

    static void reflection() throws Exception {
        List<Method> earlier = new ArrayList<>();
        for (char version : "1232".toCharArray()) {
            redefine(Noted_1.class, version);
            earlier.add(Noted_1.class.getDeclaredMethod("method", int.class));
            Field field = Noted_1.class.getDeclaredField("field");
            System.out.println(Arrays.toString(Noted_1.class.getAnnotations()) + " " + field.getAnnotatedType() + " " + field.getAnnotation(Note.class));
            Method method = Noted_1.class.getDeclaredMethod("method", int.class);
            System.out.println(method + " " + method.getParameters()[0] + " " + Arrays.deepToString(method.getParameterAnnotations()));
        }
        // These parse their annotations only now, several versions later.
        for (Method method : earlier) {
            System.out.println(method.getAnnotation(Note.class));
        }
    }

    static void refusals() throws Exception {
        for (char version : "23456789A".toCharArray()) {
            attempt("shape " + version, () -> redefine(Shape_1.class, version));
        }
        attempt("unsealed", () -> redefine(Sealed_1.class, '2'));
        byte[] good = file("Shape_1", 'B'), future = good.clone();
        future[7] = 99;
        Map<String, byte[]> files = new TreeMap<>(Map.of("empty", new byte[0], "cut short", Arrays.copyOf(good, 100), "future", future,
            "other name", replace(good, "Shape_1", "Other_1"), "unverifiable", replace(good, "\u0011qr\u00ac", "\u0011qr\u00b0")));
        files.forEach((what, file) -> attempt(what, () -> agent.redefineClasses(new ClassDefinition(Shape_1.class, file))));
        attempt("one of two", () -> agent.redefineClasses(new ClassDefinition(Shape_1.class, good), version(Sealed_1.class, '2')));
        System.out.println(new Shape_1().m());
        attempt("twice at once", () -> agent.redefineClasses(version(Shape_1.class, '1'), new ClassDefinition(Shape_1.class, good)));
        System.out.println(new Shape_1().m());

        Runnable lambda = () -> {};
        for (Class<?> c : List.of(int.class, void.class, int[].class, Shape_1[].class, lambda.getClass(), Shape_1.class, String.class)) {
            String name = c.isHidden() ? "hidden" : c.getName();
            System.out.println(name + " is modifiable: " + agent.isModifiableClass(c));
            attempt("retransform", () -> agent.retransformClasses(c));
            attempt("redefine", () -> agent.redefineClasses(new ClassDefinition(c, good)));
        }
        attempt("null", () -> agent.retransformClasses(Shape_1.class, null));
        attempt("initialise", () -> Broken_1.m());
        attempt("redefine erroneous", () -> redefine(Broken_1.class, '1'));
        attempt("retransform erroneous", () -> agent.retransformClasses(Broken_1.class));
    }

    /** Threads call and redefine one class at once. Every call must run one whole version. */
    static void concurrent() throws InterruptedException {
        Hot_1 hot = new Hot_1();
        Set<Integer> seen = Collections.synchronizedSet(new TreeSet<>());
        List<Thread> threads = new ArrayList<>();
        for (char version : "123".toCharArray()) {
            threads.add(Thread.ofPlatform().start(() -> {
                for (int round = 0; round < 20; round++) {
                    redefine(Hot_1.class, version);
                    for (int i = 0; i < 5000; i++) {
                        int step = hot.step();
                        if (step != 2 && step != 20 && step != 200) {
                            seen.add(step);
                        }
                    }
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("impossible results: " + seen);
    }

    static long metaspace() {
        return java.lang.management.ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace")).findFirst().orElseThrow().getUsage().getUsed();
    }

    /** Switching between two files must not keep a version for each round. */
    static void toggling() throws Exception {
        ClassDefinition[] versions = {version(Calls_1.class, '1'), version(Calls_1.class, '2')};
        Calls_1 object = new Calls_1(1);
        int total = 0;
        long before = metaspace();
        for (int round = 0; round < 600; round++) {
            agent.redefineClasses(versions[round % 2]);
            total += object.many(1, 2, 3, 4, 5, 6, 7, 8) + object.kept().length();
        }
        System.gc();
        System.out.println(total + ", memory is steady: " + (metaspace() - before < 1 << 20));
    }

    static int links;

    public static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type, String recipe, Object... constants) {
        return new ConstantCallSite(MethodHandles.dropArguments(MethodHandles.constant(String.class, "link " + ++links), 0, type.parameterList()));
    }

    /** Even the same file calls the program's own bootstrap method again. */
    static void bootstraps() throws Exception {
        byte[] file = replace(replace(file("Linked_1", '1'), "\u0000\u0024java/lang/invoke/StringConcatFactory", "\u0000\u0004Main"),
            "\u0000\u0017makeConcatWithConstants", "\u0000\u0004link");
        for (int round = 0; round < 3; round++) {
            agent.redefineClasses(new ClassDefinition(Linked_1.class, file));
            System.out.println(Linked_1.text(1) + ", " + Linked_1.text(2));
        }
    }

    static WeakReference<Class<?>> mortal(int[] total) throws Exception {
        Class<?> c = new ClassLoader(null) {
            Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }
        }.define(file("Mortal_1", '1'));
        Constructor<?> constructor = c.getDeclaredConstructor();
        constructor.setAccessible(true);
        IntSupplier object = (IntSupplier) constructor.newInstance();
        for (char version : "212".toCharArray()) {
            redefine(c, version);
            for (int i = 0; i < 300; i++) {
                total[0] += object.getAsInt();
            }
        }
        return new WeakReference<>(c);
    }

    static void unloading() throws Exception {
        int[] total = {0};
        List<WeakReference<Class<?>>> classes = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            classes.add(mortal(total));
            System.gc();
        }
        System.out.println(total[0] + ", most unloaded: " + (classes.stream().filter(c -> c.get() == null).count() > 6));
    }
}
