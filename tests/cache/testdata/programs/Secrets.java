import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.*;
import java.security.ProtectionDomain;
import java.util.function.*;

/** Puts the variable SECRET, and numbers made from it, wherever a cache might pick them up. */
public class Secrets {
    record Key(long bits) {}

    static final String TEXT = System.getenv("SECRET");
    static final long STATIC = Long.getLong("number");
    static final Key KEY = new Key(STATIC + 1);
    static final Long BOXED = STATIC + 2;

    static long hot(int i) { return (i ^ STATIC) + i * KEY.bits + (i | BOXED) + TEXT.charAt(3) + (TEXT + "concat" + i).length(); }

    static byte[] generate(String name) {
        return ClassFile.of().build(ClassDesc.of(name), c -> c.withFlags(ClassFile.ACC_PUBLIC).withMethodBody(
            "get", MethodTypeDesc.of(ConstantDescs.CD_String), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
            code -> code.ldc(TEXT + name).areturn()));
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length, Secrets.class.getProtectionDomain()); }
    }

    public static void main(String[] args) throws Throwable {
        System.setProperty("secret", TEXT + "property");
        Thread.currentThread().setName(TEXT + "thread");
        String interned = (TEXT + "interned").intern();
        var define = ClassLoader.class.getDeclaredMethod("defineClass", String.class, byte[].class, int.class, int.class, ProtectionDomain.class);
        define.setAccessible(true);
        byte[] injected = generate("Injected");
        var lookup = MethodHandles.lookup();
        Class<?>[] classes = {
            new Loader().define(generate("InLoader")),
            lookup.defineClass(generate("ByLookup")),
            lookup.defineHiddenClass(generate("Hidden"), true).lookupClass(),
            (Class<?>) define.invoke(Secrets.class.getClassLoader(), "Injected", injected, 0, injected.length, Secrets.class.getProtectionDomain()),
        };
        long sum = interned.length();
        for (Class<?> c : classes) sum += ((String) c.getMethod("get").invoke(null)).length();
        for (int i = 0; i < 200_000; i++) {
            sum += hot(i);
            if (i % 20_000 == 0) Thread.sleep(2); // lets the optimiser work on a busy machine
        }
        System.out.println(sum);
    }
}
