// C code and threads: collections go on while it blocks, it keeps its OS thread, and its own threads attach.
// gc-stress: -Xcortado:gc-stress=200
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class Main {
    static native void post(int semaphore);
    static native void await(int semaphore);
    static native int fillWhilePinned(int[] array, int from, int to);
    static native int increment(byte[] array);
    static native int sleep(int milliseconds);
    static native int countInThisThread();
    static native int endedThreads();
    static native boolean staysOnItsThread(Runnable meanwhile);
    static native boolean isOnNativeStack();
    static native String attach(String name, ThreadGroup group, boolean daemon, int ending);

    static Object sink;

    static void churn(int kilobytes) { for (int i = 0; i < kilobytes; i++) sink = new byte[1000]; }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("threads");
        System.out.println("native stack " + isOnNativeStack());
        collectWhileBlocked();
        for (int length : new int[] {6, 5000, 100_000}) {
            collectWhilePinned(length, false, false);
            collectWhilePinned(length, false, true);
            collectWhilePinned(length, true, true);
        }
        pinAllTheTime();
        threadLocals();
        virtualThreads();
        attachedThreads();
    }

    static void collectWhileBlocked() throws Exception {
        var blocked = new ArrayList<Thread>();
        for (int i = 0; i < 20; i++) blocked.add(Thread.ofPlatform().start(() -> { post(0); await(1); }));
        var sleeper = CompletableFuture.supplyAsync(() -> sleep(100));
        for (Thread _ : blocked) await(0);
        System.gc();
        churn(20_000);
        while (blocked.getFirst().getStackTrace()[0].getMethodName() != "await") Thread.yield();
        System.out.println(blocked.getFirst().getStackTrace()[0] + " " + blocked.getFirst().getState() + ", sleep gave " + sleeper.get());
        for (Thread _ : blocked) post(1);
        for (Thread thread : blocked) thread.join();
    }

    // C code fills the middle of an array while this thread collects, and fills both ends.
    static void collectWhilePinned(int length, boolean old, boolean full) throws Exception {
        var garbage = new ArrayList<byte[]>();
        for (int i = 0; i < 100; i++) garbage.add(new byte[500]);
        if (old) System.gc();
        int[] array = new int[length];
        if (old) System.gc();
        garbage.clear();
        var filler = CompletableFuture.supplyAsync(() -> fillWhilePinned(array, 1, length - 1));
        await(0);
        array[0] = -1;
        for (int i = 0; i < 3; i++) {
            if (full) System.gc();
            churn(8000);
        }
        array[length - 1] = -2;
        post(1);
        System.out.println("pinned " + length + ": " + filler.get() + " " + Arrays.hashCode(array));
    }

    static void pinAllTheTime() throws Exception {
        var workers = new ArrayList<Future<Integer>>();
        try (var pool = Executors.newFixedThreadPool(3)) {
            for (int w = 0; w < 3; w++) {
                workers.add(pool.submit(() -> {
                    int wrong = 0;
                    for (int i = 0; i < 1000; i++) {
                        byte[] array = new byte[1 + i * 37 % 20_000];
                        for (int round = 0; round < 3; round++) wrong += increment(array);
                        for (byte b : array) wrong += b == 3 ? 0 : 1;
                    }
                    return wrong;
                }));
            }
            for (int i = 0; i < 10; i++) System.gc();
        }
        for (var worker : workers) System.out.println("wrong " + worker.get());
    }

    static void pause() {
        try {
            Thread.sleep(1);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void threadLocals() throws Exception {
        for (int i = 0; i < 3; i++) {
            Thread.ofPlatform().start(() -> {
                for (int call = 0; call < 9; call++) {
                    countInThisThread();
                    pause();
                }
                System.out.println("count " + countInThisThread());
            }).join();
        }
        while (endedThreads() < 3) pause();
    }

    static void virtualThreads() {
        var stayed = new AtomicInteger();
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1000; i++) {
                pool.execute(() -> {
                    if (staysOnItsThread(Thread::yield)) stayed.incrementAndGet();
                    pause();
                    sleep(0);
                });
            }
        }
        System.out.println("stayed " + stayed);
    }

    static Thread visitor;

    static String visit() {
        visitor = Thread.currentThread();
        churn(100);
        visitor.setUncaughtExceptionHandler((_, e) -> System.out.println("uncaught " + e));
        return visitor.getName().replaceAll("\\d", "") + " in " + visitor.getThreadGroup().getName() + ", daemon " + visitor.isDaemon()
                + ", frames " + new Throwable().getStackTrace().length + ", native " + sleep(0);
    }

    static void attachedThreads() {
        final int detach = 0, detachThrowing = 1, detachInDestructor = 2;
        System.out.println(attach("named", new ThreadGroup("group"), false, detach) + ", alive " + visitor.isAlive());
        System.out.println(attach(null, null, true, detachThrowing) + ", alive " + visitor.isAlive());
        System.out.println(attach("late", null, false, detachInDestructor) + ", alive " + visitor.isAlive());
    }
}
