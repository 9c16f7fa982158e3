// A virtual thread is alive from its start, before anything runs it, and inherits nothing from the one that ran before.
// gc-stress: -Xcortado:gc-stress=200
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

public class QueuedVirtualThreads {
    static final int COUNT = 3000;
    static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();

    static long count(Callable<Boolean> task, Consumer<Thread> afterStart) throws Exception {
        List<FutureTask<Boolean>> results = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            results.add(new FutureTask<>(task));
            threads.add(Thread.startVirtualThread(results.getLast()));
            afterStart.accept(threads.getLast());
        }
        for (Thread thread : threads) thread.join();
        return results.stream().filter(FutureTask::resultNow).count();
    }

    public static void main(String[] args) throws Exception {
        System.out.println("unparked " + count(() -> { LockSupport.park(); return true; }, LockSupport::unpark));
        System.out.println("interrupted " + count(() -> {
            try { Thread.sleep(1_000_000); return false; } catch (InterruptedException e) { return true; }
        }, Thread::interrupt));
        System.out.println("fresh " + count(() -> {
            boolean fresh = !SCOPED.isBound() && !Thread.interrupted();
            Thread.currentThread().interrupt();
            return ScopedValue.where(SCOPED, 1).call(SCOPED::get) == 1 && fresh;
        }, thread -> {}));

        var all = new CountDownLatch(COUNT + 1);
        var started = new AtomicInteger();
        var restarts = new AtomicInteger();
        System.out.println("together " + count(() -> { all.countDown(); all.await(); return true; }, thread -> {
            if (!thread.isAlive() || thread.getState() == Thread.State.NEW) System.out.println("not alive");
            try { thread.start(); } catch (IllegalThreadStateException e) { restarts.incrementAndGet(); }
            if (started.incrementAndGet() == COUNT) all.countDown();
        }) + ", refused " + restarts);
    }
}
