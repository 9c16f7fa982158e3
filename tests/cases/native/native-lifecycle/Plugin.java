public class Plugin implements Runnable {
    static native int loads();

    @Override public void run() {
        try {
            System.loadLibrary("hooks");
            System.out.println("loads since the library was mapped: " + loads());
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
        }
    }
}
