/** Is on the boot class path, where changed library classes can call it. */
public class Hook {
    public static Thread watched;
    public static int calls;

    public static void hit() {
        if (Thread.currentThread() == watched) {
            calls++;
        }
    }
}
