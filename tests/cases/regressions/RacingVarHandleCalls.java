// A thread that is linking a VarHandle call is overtaken by another that links the same one.
import module java.base;

public class RacingVarHandleCalls {
    public static int value = 42;
    public static VarHandle handle;

    public static class Reader implements IntSupplier {
        public int getAsInt() { return (int) handle.get(); }
    }

    // The call names VarHandle, so the first thread to link it asks this loader for that, and waits there.
    static class Overtaking extends ClassLoader {
        static { registerAsParallelCapable(); }

        IntSupplier reader;
        final AtomicBoolean armed = new AtomicBoolean();

        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(VarHandle.class.getName()) && armed.getAndSet(false))
                System.out.println("second: " + CompletableFuture.supplyAsync(reader::getAsInt).join());
            return super.loadClass(name, resolve);
        }

        void defineReader() throws Exception {
            byte[] file = getResourceAsStream("RacingVarHandleCalls$Reader.class").readAllBytes();
            reader = (IntSupplier) defineClass(null, file, 0, file.length).getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        handle = MethodHandles.lookup().findStaticVarHandle(RacingVarHandleCalls.class, "value", int.class);
        var loader = new Overtaking();
        loader.defineReader();
        loader.armed.set(true);
        System.out.println("first: " + loader.reader.getAsInt());
    }
}
