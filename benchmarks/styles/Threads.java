// Threads that start, contend and wait for each other.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Threads {
    static void together(int count, Runnable work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) threads.add(Thread.ofPlatform().start(work));
        for (Thread thread : threads) thread.join();
    }

    public static long contendedLocks() throws InterruptedException {
        long[] total = {0};
        together(4, () -> { for (int i = 0; i < 200_000; i++) synchronized (total) { total[0] += i; } });
        return total[0];
    }

    public static long threadStarts() throws InterruptedException {
        LongAdder started = new LongAdder();
        together(200, started::increment);
        return started.sum();
    }

    public static long futures() {
        return java.util.stream.IntStream.range(0, 10_000).mapToObj(i -> CompletableFuture.supplyAsync(() -> i, ForkJoinPool.commonPool()).thenApply(n -> n * 2L))
                .toList().stream().mapToLong(CompletableFuture::join).sum();
    }

    static long onVirtualThreads(Callable<Integer> task) throws Exception {
        long sum = 0;
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Integer> result : pool.invokeAll(java.util.Collections.nCopies(2000, task))) sum += result.get();
        }
        return sum;
    }

    public static long virtualThreads() throws Exception { return onVirtualThreads(() -> { Thread.yield(); return 1; }); }

    public static long virtualThreadsBrief() throws Exception { return onVirtualThreads(() -> 1); }

    public static long virtualThreadsAsleep() throws Exception { return onVirtualThreads(() -> { Thread.sleep(1); return 1; }); }

    public static long virtualThreadsAllBlocked() throws Exception {
        var all = new CountDownLatch(2000);
        return onVirtualThreads(() -> { all.countDown(); all.await(); return 1; });
    }

    public static long virtualHandOffs() throws Exception { return handOffs(Executors.newVirtualThreadPerTaskExecutor()); }

    public static long platformHandOffs() throws Exception { return handOffs(Executors.newCachedThreadPool()); }

    static long handOffs(ExecutorService pool) throws Exception {
        var queue = new SynchronousQueue<Integer>();
        try (pool) {
            pool.submit(() -> { for (int i = 0; i < 5000; i++) queue.put(i); return null; });
            return pool.submit(() -> { long sum = 0; for (int i = 0; i < 5000; i++) sum += queue.take(); return sum; }).get();
        }
    }

    public static long contendedReadWriteLocks() throws InterruptedException {
        var lock = new ReentrantReadWriteLock();
        long[] total = {0};
        together(4, () -> {
            for (int i = 0; i < 50_000; i++) {
                Lock chosen = i % 8 == 0 ? lock.writeLock() : lock.readLock();
                chosen.lock();
                try { if (i % 8 == 0) total[0]++; } finally { chosen.unlock(); }
            }
        });
        return total[0];
    }

    public static long waitAndNotify() throws InterruptedException {
        int[] turn = {0};
        var ids = new AtomicInteger();
        together(2, () -> {
            for (int id = ids.getAndIncrement(), i = 0; i < 1000; i++) {
                synchronized (turn) {
                    try { while (turn[0] % 2 != id) turn.wait(); } catch (InterruptedException e) { return; }
                    turn[0]++;
                    turn.notifyAll();
                }
            }
        });
        return turn[0];
    }

    public static long pooledTasks() throws InterruptedException {
        var done = new LongAdder();
        try (var pool = Executors.newFixedThreadPool(4)) {
            for (int i = 0; i < 20_000; i++) pool.execute(done::increment);
        }
        return done.sum();
    }

    public static long phases() throws InterruptedException {
        var phaser = new Phaser(3);
        together(3, () -> { for (int i = 0; i < 1000; i++) phaser.arriveAndAwaitAdvance(); });
        return phaser.getPhase();
    }

    public static long shortSleeps() {
        long count = 0;
        for (; count < 20; count++) LockSupport.parkNanos(100_000);
        return count;
    }

    public static long parallelStreams() {
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += java.util.stream.LongStream.range(0, 20_000).parallel().map(x -> x * x % 7).sum();
        return sum;
    }

    static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();

    public static long scopedValues() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += ScopedValue.where(SCOPED, i).call(SCOPED::get);
        return sum;
    }
}
