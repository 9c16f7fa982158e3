import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.Deflater;

/** Uses up a resource, names the error that stops it, and shows that it can still work. The argument is a method's name. */
public class Exhaust {
    interface Step {
        void take() throws Exception;
    }

    static void untilRefused(Step step) {
        try {
            for (int i = 0; i < 100_000; i++) step.take();
            System.out.println("never refused");
        } catch (Exception | OutOfMemoryError e) {
            System.out.println(e instanceof IOException ? "IOException" : e.getClass().getSimpleName());
        }
    }

    /** Has many threads in the kernel at once, where each needs an OS thread. */
    static void busyThreads(ThreadFactory factory) throws Exception {
        try (var pool = Executors.newThreadPerTaskExecutor(factory); var file = FileChannel.open(Path.of("busy"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            Callable<Integer> write = () -> {
                int written = file.write(ByteBuffer.allocate(4096), 0);
                file.force(true);
                return written;
            };
            int total = 0;
            for (Future<Integer> written : pool.invokeAll(Collections.nCopies(200, write))) total += written.get();
            System.out.println("wrote " + total);
        }
    }

    public static void hello() { System.out.println("hello"); }

    public static void stacks() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> started = new ArrayList<>();
        untilRefused(() -> started.add(Thread.ofPlatform().start(new FutureTask<>(() -> end.await(1, TimeUnit.MINUTES)))));
        end.countDown();
        for (Thread thread : started) thread.join();
        busyThreads(Thread.ofVirtual().factory());
    }

    public static void mappings() throws Exception {
        List<ByteBuffer> kept = new ArrayList<>();
        try (var file = new RandomAccessFile("sparse", "rw")) {
            for (int size : new int[] {64 << 20, 1 << 20}) untilRefused(() -> kept.add(file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, size)));
        }
        // What the VM needs for itself does not come from the address space that the program could have.
        List<String> names = java.util.stream.IntStream.range(0, 200_000).mapToObj(i -> ("name " + i).intern()).toList();
        System.out.println(Files.readString(Files.writeString(Path.of("last"), names.getLast())));
    }

    public static void deflaters() {
        List<Deflater> kept = new ArrayList<>();
        untilRefused(() -> {
            Deflater deflater = new Deflater();
            kept.add(deflater);
            deflater.setInput(new byte[1000]);
            deflater.deflate(new byte[100], 0, 100, Deflater.SYNC_FLUSH);
        });
        kept.forEach(Deflater::end);
        new Deflater().end();
    }

    /** Connections that were open go on working, and can be closed under a thread that waits for them. */
    public static void descriptors() throws Exception {
        List<Closeable> kept = new ArrayList<>();
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             var client = new Socket(listener.getInetAddress(), listener.getLocalPort()); var peer = listener.accept()) {
            untilRefused(() -> kept.add(new FileInputStream("/dev/null")));
            untilRefused(() -> kept.add(SocketChannel.open()));
            untilRefused(() -> kept.add(Selector.open()));
            untilRefused(() -> new ProcessBuilder("true").start());
            var reader = new FutureTask<>(() -> {
                System.out.println("read " + peer.getInputStream().read());
                untilRefused(() -> peer.getInputStream().read());
                return null;
            });
            new Thread(reader).start();
            Thread.sleep(50);
            client.getOutputStream().write(7);
            Thread.sleep(50);
            peer.close();
            reader.get();
        }
        for (Closeable each : kept) each.close();
        busyThreads(Thread.ofVirtual().factory());
    }

    public static void virtualThreads() throws Exception { busyThreads(Thread.ofVirtual().factory()); }

    public static void platformThreads() throws Exception { busyThreads(Thread.ofPlatform().factory()); }

    /** Each thread that asks for its own processor time would like an OS thread for good. */
    public static void clocks() throws Exception {
        CyclicBarrier all = new CyclicBarrier(200);
        Callable<Long> ask = () -> {
            long time = java.lang.management.ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            all.await();
            return time;
        };
        try (var pool = Executors.newCachedThreadPool()) {
            for (Future<Long> time : pool.invokeAll(Collections.nCopies(all.getParties(), ask))) if (time.get() < 0) System.out.println("no time");
        }
        platformThreads();
    }

    public static void processes() throws Exception {
        List<Process> children = new ArrayList<>();
        untilRefused(() -> children.add(new ProcessBuilder("cat").start()));
        virtualThreads();
        for (Process child : children) {
            child.getOutputStream().close();
            child.waitFor();
        }
    }

    public static void main(String[] args) throws Exception { Exhaust.class.getMethod(args[0]).invoke(null); }
}
