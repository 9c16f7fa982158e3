// Exhausts the heap, stacks, direct memory and the method area, repeatedly and in several kinds of thread.
// java: -Xss256k -Xmx48m -XX:MaxMetaspaceSize=24m -XX:MaxDirectMemorySize=4m
// gc-stress: -Xcortado:gc-stress=20000
import module java.base;
import java.lang.management.ManagementFactory;

import static java.lang.constant.ConstantDescs.*;

public class Main {
    interface Work { void run() throws Throwable; }

    static String outcome(Work work) {
        try {
            work.run();
            return "returned";
        } catch (Throwable e) {
            return e.getClass().getSimpleName() + (e.getMessage() == null ? "" : ": " + e.getMessage().replaceAll("\\d{3,}", "N"));
        }
    }

    static void everywhere(String label, Work work) throws InterruptedException {
        var seen = new TreeSet<String>();
        Runnable twice = () -> { for (int i = 0; i < 2; i++) seen.add(outcome(work)); };
        twice.run();
        Thread.ofPlatform().start(twice).join();
        Thread.ofVirtual().start(twice).join();
        System.out.println(label + ": " + seen);
    }

    static int plain(int n) { return plain(n + 1) + 1; }
    static synchronized void locked() { locked(); }
    public static void reflected() throws Throwable {
        try { Main.class.getMethod("reflected").invoke(null); } catch (InvocationTargetException e) { throw e.getCause(); }
    }
    static void handled() throws Throwable { HANDLED.invokeExact(); }
    static void scoped() { ScopedValue.where(DEPTH, 1).run(Main::scoped); }
    static void walked() { StackWalker.getInstance().walk(frames -> { walked(); return null; }); }
    static final MethodHandle HANDLED;
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static {
        try { HANDLED = MethodHandles.lookup().findStatic(Main.class, "handled", MTD_void.resolveConstantDesc(MethodHandles.lookup())); }
        catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }

    /** Recurses through the VM: resolving a superclass asks the loader again, for ever. */
    static class EndlessAncestry extends ClassLoader {
        protected Class<?> loadClass(String name, boolean resolve) {
            int n = Integer.parseInt(name.substring(1));
            byte[] bytes = TEMPLATE.clone();
            System.arraycopy(name.getBytes(), 0, bytes, THIS_AT, 8);
            System.arraycopy("C".concat(Integer.toString(n + 1)).getBytes(), 0, bytes, SUPER_AT, 8);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
    static final byte[] TEMPLATE = ClassFile.of().build(ClassDesc.of("Cthisone"), c -> c.withSuperclass(ClassDesc.of("Cthatone")));
    static final int THIS_AT = new String(TEMPLATE, StandardCharsets.ISO_8859_1).indexOf("Cthisone");
    static final int SUPER_AT = new String(TEMPLATE, StandardCharsets.ISO_8859_1).indexOf("Cthatone");

    static byte[] runnable(String name, int statements) {
        return ClassFile.of().build(ClassDesc.of(name), c -> c.withFlags(ClassFile.ACC_PUBLIC)
            .withInterfaceSymbols(ClassDesc.of("java.lang.Runnable"))
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, b -> b.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("run", MTD_void, ClassFile.ACC_PUBLIC, b -> {
                for (int i = 0; i < statements; i++) b.aload(0).invokevirtual(CD_Object, "hashCode", MethodTypeDesc.of(CD_int)).pop();
                b.return_();
            }));
    }

    static class Once extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static Runnable started(Class<?> c) throws ReflectiveOperationException {
        var task = (Runnable) c.getConstructor().newInstance();
        task.run();
        return task;
    }

    public static void main(String[] args) throws Throwable {
        everywhere("recursion", () -> plain(0));
        everywhere("under a monitor", Main::locked);
        everywhere("through a method handle", Main::handled);
        everywhere("through scoped values", Main::scoped);
        System.out.println("still bound: " + DEPTH.isBound());
        everywhere("through reflection", Main::reflected);
        everywhere("through stack walks", Main::walked);
        everywhere("through superclasses", () -> Class.forName("C1000000", false, new EndlessAncestry()));

        everywhere("small objects", () -> { Object[] chain = null; while (true) chain = new Object[] {chain, new long[20]}; });
        everywhere("one large array", () -> Objects.hashCode(new long[50 << 20]));
        everywhere("longest array", () -> Objects.hashCode(new byte[Integer.MAX_VALUE]));
        everywhere("nested arrays", () -> Objects.hashCode(new int[4000][4000]));
        everywhere("clones", () -> { var all = new ArrayList<int[]>(List.of(new int[100_000])); while (true) all.add(all.getFirst().clone()); });
        var soft = new ArrayList<SoftReference<byte[]>>();
        everywhere("soft references give way", () -> { for (int i = 0; i < 60; i++) soft.add(new SoftReference<>(new byte[1 << 20])); });
        soft.clear();
        System.out.println("direct buffers kept: " + outcome(() -> { var all = new ArrayList<ByteBuffer>(); while (true) all.add(ByteBuffer.allocateDirect(1 << 20)); }));
        System.out.println("direct buffers dropped: " + outcome(() -> { for (int i = 0; i < 20; i++) ByteBuffer.allocateDirect(1 << 20); }));

        byte[] large = runnable("Large", 12_000), small = runnable("Small", 20);
        for (int round = 0; round < 2; round++)
            System.out.println("classes kept: " + outcome(() -> { var all = new ArrayList<Class<?>>(); while (true) all.add(new Once().define(large)); }));
        System.out.println("loaders dropped: " + outcome(() -> { for (int i = 0; i < 10_000; i++) started(new Once().define(small)); }));
        System.out.println("hidden classes dropped: " + outcome(() -> {
            for (int i = 0; i < 500; i++) MethodHandles.lookup().defineHiddenClass(large, false);
        }));
        System.gc();
        System.out.println("unloaded: " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 10_400));
    }
}
