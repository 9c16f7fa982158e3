import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** With an argument, sends itself that signal; without, handles signals of its own. */
public class Main {
    static void deadlock() throws InterruptedException {
        Object monitor = new Object();
        var lock = new ReentrantLock();
        var bothHold = new Phaser(2);
        Thread first = Thread.ofPlatform().daemon().start(() -> { synchronized (monitor) { bothHold.arriveAndAwaitAdvance(); lock.lock(); } });
        Thread second = Thread.ofPlatform().daemon().start(() -> { lock.lock(); bothHold.arriveAndAwaitAdvance(); synchronized (monitor) {} });
        while (!lock.hasQueuedThreads() || first.getState() != Thread.State.WAITING || second.getState() != Thread.State.BLOCKED) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            if (args[0].equals("QUIT")) deadlock();
            new ProcessBuilder("sh", "-c", "kill -" + args[0] + " " + ProcessHandle.current().pid()).start().waitFor();
            Thread.sleep(args[0].equals("QUIT") ? 1_000 : 60_000);
            return;
        }
        SynchronousQueue<String> seen = new SynchronousQueue<>();
        SignalHandler handler = signal -> {
            while (!seen.offer(signal + " on " + Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon())) Thread.yield();
        };
        for (String name : new String[] {"USR1", "WINCH", "TERM"}) {
            System.out.println(Signal.handle(new Signal(name), handler) == SignalHandler.SIG_DFL);
            Signal.raise(new Signal(name));
            System.out.println(seen.take());
        }
        System.out.println(Signal.handle(new Signal("USR1"), SignalHandler.SIG_IGN) == handler);
        System.out.println(new Signal("CLD").getNumber() + " " + new Signal("POLL").getNumber());
        for (String name : new String[] {"KILL", "QUIT", "NONE"}) {
            try {
                Signal.handle(new Signal(name), handler);
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
