/** Is on the boot class path, where changed library classes can call it. */
public class Hook {
    public static Thread watched;
    public static int calls;

    /** Could not be verified, because the bootstrap loader does not have the class. */
    static Number unverifiable(Absent absent) { return absent; }

    public static void hit() {
        if (Thread.currentThread() == watched) {
            calls++;
        }
    }
}

abstract class Absent extends Number {}
