import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;

/**
 * Keeps giving loaded classes, the library's too, new versions that differ only in the name of the source file, which is
 * enough to replace every method. It works under any program. Its argument is the pause between batches, in milliseconds.
 */
public class Churn implements ClassFileTransformer, Runnable {
    static Instrumentation agent;
    static volatile int batches;
    final Random random = new Random(1);
    final int pause;

    Churn(int pause) { this.pause = pause; }

    public static void premain(String pause, Instrumentation instrumentation) {
        agent = instrumentation;
        Churn churn = new Churn(Integer.parseInt(pause));
        churn.transform(null, "Churn", Churn.class, null, new byte[0]); // loads what it needs
        agent.addTransformer(churn, true);
        churn.retransform(Integer.MAX_VALUE);
        Thread.ofPlatform().daemon().uncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }).start(churn);
    }

    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        if (redefined == null || random.nextInt(8) == 0) {
            return null;
        }
        int end = name.indexOf('$', name.lastIndexOf('/') + 1);
        String source = name.substring(name.lastIndexOf('/') + 1, end < 0 ? name.length() : end).concat(".java");
        int at = new String(file, ISO_8859_1).indexOf(String.valueOf((char) source.length()).concat(source));
        if (at >= 0) {
            file[at + source.length()] = (byte) ('0' + random.nextInt(10));
        }
        return file;
    }

    void retransform(int count) {
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> c : agent.getAllLoadedClasses()) {
            if (agent.isModifiableClass(c)) {
                classes.add(c);
            }
        }
        Collections.shuffle(classes, random);
        try {
            agent.retransformClasses(classes.subList(0, Math.min(count, classes.size())).toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException e) {
            throw new AssertionError(e);
        }
    }

    public void run() {
        for (;; batches++) {
            retransform(40);
            java.util.concurrent.locks.LockSupport.parkNanos(pause * 1_000_000L);
        }
    }
}
