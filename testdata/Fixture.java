import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

class Greet {
    void main(String[] args) throws Exception {
        System.out.println(String.join(" ", args[0], System.getProperty("p"), System.getenv("E"), new String(System.in.readAllBytes())));
    }
}
class Throw { static void main() { throw new IllegalStateException("on purpose"); } }
class Exit { static void main() { System.exit(7); } }
class Spin { static void main() { System.out.println(); for (;;) {} } }

class Overloads {
    static String number(char n) { return "char"; }
    static String number(int n) { return "int"; }
    static String number(long n) { return "long"; }
    static String number(double n) { return "double"; }
    static String number(Object n) { return "Object"; }
    static String narrow(byte n) { return "byte"; }
    static String narrow(short n) { return "short"; }
    static String text(Object s) { return "Object"; }
    static String text(CharSequence s) { return "CharSequence"; }
    static String text(String s) { return "String"; }
    static String many(String s) { return "one"; }
    static String many(String... s) { return Arrays.toString(s); }
    static String many(Object... s) { return "objects " + Arrays.toString(s); }
    static String sequence(int[] s) { return "int[]"; }
    static String sequence(long[] s) { return "long[]"; }
    static String sequence(Collection<?> s) { return "Collection"; }
    static String sequence(List<?> s) { return "List"; }
    static String sequence(Map<?, ?> s) { return "Map"; }
    static String task(Runnable f) { return "Runnable"; }
    static String task(Callable<?> f) { return "Callable"; }
    static String task(IntPredicate f) { return "IntPredicate"; }
    static String task(ToIntFunction<?> f) { return "ToIntFunction"; }
    static TimeUnit unit(TimeUnit unit) { return unit; }
    static void either(int a, long b) {}
    static void either(long a, int b) {}
    private static void secret() {}
    static Iterable<String> iterable(List<String> list) { return list::iterator; }
    static String mixed(boolean z, byte b, char c, float f, long j, double d, String s, byte[] a) {
        return z + " " + b + " " + c + " " + f + " " + j + " " + d + " " + s + " " + Arrays.toString(a);
    }
}

class Fields {
    static List<String> names;
    byte small;
    final int fixed = 1;
}

interface Account {
    void deposit(long amount);
    long balance();
    List<String> tags();
    default String kind() { return "default"; }
}

class Callbacks {
    static int finished;

    static String use(Account a, long amount) {
        a.deposit(amount - a.balance() + a.balance());
        return a + " " + a.tags() + " " + a.kind();
    }
    static void wrap(Runnable r) {
        try { r.run(); } catch (Exception e) { throw new IllegalStateException("wrapped", e); }
    }
    static void locked(Object lock, Runnable r) {
        synchronized (lock) { try { r.run(); } finally { finished++; } }
    }
    static void throwCycle() throws Exception {
        Exception first = new Exception("first");
        first.initCause(new Exception("second", first));
        throw first;
    }
    static void recurse() { recurse(); }
    static void copy(InputStream in, OutputStream out) throws IOException {
        out.write(in.read());
        in.transferTo(out);
        out.flush();
    }
    static String readFailure(InputStream in) {
        try { return "read " + in.read(); } catch (IOException e) { return "IOException: " + e.getMessage(); }
    }
}

class Natives {
    static final int ANSWER = twice(21);
    String greeting = "hello";

    static native int twice(int n);
    static native String twice(String s);
    synchronized native String greet(String... names);
}

class Endless {
    static final Object own = new Object(), taken = new Object();
    static final ReentrantLock held = new ReentrantLock();
    static volatile boolean open, sawInterrupt;
    static String finished;

    static class Slow {
        static int value;
        static { while (!open) {} value = 7; }
    }

    /** Runs a thread that holds a monitor for ever. */
    static Thread hog(Object monitor, Runnable then) {
        return Thread.ofPlatform().daemon().start(() -> {
            synchronized (monitor) { then.run(); for (;;) LockSupport.park(); }
        });
    }

    static {
        var ready = new Semaphore(0);
        Thread.ofPlatform().daemon().start(new Runnable() {
            final Object monitor = taken;
            final Lock lock = held;
            public void run() { synchronized (monitor) { lock.lock(); ready.release(); for (;;) LockSupport.park(); } }
        });
        ready.acquireUninterruptibly();
        // Whatever the endless methods need is loaded before anything is cancelled.
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(1);
            server.accept();
        } catch (IOException expected) {}
        largest(2);
    }

    static void largest(long n) { java.util.stream.LongStream.range(0, n).boxed().max(Comparator.naturalOrder()); }

    static boolean monitorIsFree() throws InterruptedException {
        return Thread.ofPlatform().start(() -> { synchronized (own) {} }).join(java.time.Duration.ofSeconds(20));
    }

    static void run(String how, Runnable started, Runnable slow) throws Exception {
        try {
            started.run();
            synchronized (own) { never(how, slow); }
        } finally {
            finished = how;
        }
    }

    static void never(String how, Runnable slow) throws Exception {
        switch (how) {
            case "spin" -> { for (long n = 1; n != 0; n = n * 3 | 1) {} }
            case "library" -> largest(Long.MAX_VALUE);
            case "sleep" -> Thread.sleep(Long.MAX_VALUE);
            case "resleep" -> { for (;;) try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException e) {} }
            case "rewait" -> { for (;;) try { own.wait(); } catch (InterruptedException e) {} }
            case "lock" -> held.lock();
            case "socket" -> { try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) { server.accept(); } }
            case "slowCallbacks" -> { for (;;) slow.run(); }
            case "swallow" -> { for (;;) try { for (;;) {} } catch (Throwable e) {} }
            case "monitor" -> { synchronized (taken) {} }
            case "reenter" -> { Object o = new Object(); synchronized (o) { hog(o, o::notify); o.wait(); } }
            case "polite" -> { while (!Thread.interrupted()) {} sawInterrupt = true; }
            case "initialise" -> Slow.value++;
            default -> throw new IllegalArgumentException(how);
        }
    }
}

class Bench {
    static int repeat(IntUnaryOperator f, int times) { int n = 0; for (int i = 0; i < times; i++) n = f.applyAsInt(n); return n; }
    static int compare(Comparator<String> c, int times) { int n = 0; for (int i = 0; i < times; i++) n += c.compare("pear", "fig"); return n; }
    static native int next(int n);
    static int repeatNative(int times) { int n = 0; for (int i = 0; i < times; i++) n = next(n); return n; }
    static int length(byte[] data) { return data.length; }
}
