// An exception that leaves main goes to the default handler before other threads are waited for.
// java: -ea
public class UncaughtInMain {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " threw " + e));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            System.out.println("main is " + main.getState());
        }).start();
        assert args.length > 0 : "no arguments";
    }
}
