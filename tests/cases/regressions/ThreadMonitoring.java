import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.*;
import javax.management.ObjectName;

/** The thread bean and the dumps: who holds what, at which frame, and which threads are deadlocked. */
public class ThreadMonitoring {
    static final com.sun.management.ThreadMXBean BEAN = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final CountDownLatch HOLDING = new CountDownLatch(4);
    static Object kept;

    static void meet() {
        HOLDING.countDown();
        while (HOLDING.getCount() > 0) Thread.yield();
    }

    static synchronized void nested(Object first, Object second) {
        synchronized (first) {
            try {
                throw new IllegalStateException();
            } catch (IllegalStateException e) {
                cross(first, second);
            }
        }
    }

    static void cross(Object first, Object second) {
        synchronized (first) {
            meet();
            synchronized (second) {
                kept = second;
            }
        }
    }

    static Thread start(String name, Runnable work) {
        return Thread.ofPlatform().name(name).daemon().start(work);
    }

    static List<String> names(long[] ids) {
        return Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(BEAN.findDeadlockedThreads() + " " + BEAN.getThreadInfo(1L << 40) + " " + BEAN.getThreadCpuTime(1L << 40));
        BEAN.setThreadContentionMonitoringEnabled(true);
        Object a = new StringBuilder(), b = new ArrayList<>(), c = new HashMap<>();
        Lock lock = new ReentrantLock();
        List<Thread> threads = List.of(
            start("ab", () -> nested(a, b)), start("ba", () -> cross(b, a)),
            start("lock first", () -> {
                lock.lock();
                meet();
                synchronized (c) {
                    kept = c;
                }
            }),
            start("lock second", () -> {
                synchronized (c) {
                    meet();
                    lock.lock();
                }
            }));
        while (BEAN.findDeadlockedThreads() == null || BEAN.findDeadlockedThreads().length < 4) Thread.sleep(5);
        System.out.println(names(BEAN.findMonitorDeadlockedThreads()) + " " + names(BEAN.findDeadlockedThreads()));
        Thread.sleep(20);
        for (ThreadInfo info : BEAN.getThreadInfo(threads.stream().mapToLong(Thread::threadId).toArray(), true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of "
                + info.getLockOwnerName() + " " + info.getLockedSynchronizers().length + " " + (info.getBlockedTime() + info.getWaitedTime() >= 15));
            for (MonitorInfo m : info.getLockedMonitors()) System.out.println("  " + m.getClassName() + " in " + m.getLockedStackFrame().getMethodName());
        }

        String dump = (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
            "threadPrint", new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
        dump.lines().filter(line -> line.matches("Found.*|  which is held.*")).sorted().forEach(System.out::println);
        Path file = Files.createTempDirectory("dump").resolve("threads");
        ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class)
            .dumpThreads(file.toString(), com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        Files.readAllLines(file).stream().filter(line -> line.contains("StringBuilder@")).map(line -> line.replaceAll("@.*", "")).sorted().forEach(System.out::println);
        Files.delete(file);
        Files.delete(file.getParent());

        long before = BEAN.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) kept = new byte[984];
        System.out.println((BEAN.getCurrentThreadAllocatedBytes() - before) / 50_000);
        long cpu = BEAN.getCurrentThreadCpuTime();
        Thread.sleep(300);
        System.out.println(BEAN.getCurrentThreadCpuTime() - cpu < 150_000_000);
        while (BEAN.getCurrentThreadCpuTime() < cpu + 5_000_000) kept = null;
        System.out.println(BEAN.getThreadCount() == BEAN.getAllThreadIds().length && BEAN.getPeakThreadCount() > 4);
    }
}
