import java.lang.foreign.*;
import java.lang.invoke.MethodHandles;

public class Guest {
    static { System.loadLibrary("guest"); }

    /** Counts in a static variable of C's, and then in this class, through an ID that C keeps. */
    public static native int count();
    /** Sets a flag of C's while it runs the action. */
    public static native void locked(Runnable action);
    public static native boolean isLocked();
    /** Starts a thread that attaches, and detaches once it is told to. */
    public static native void startAttached();

    static int counted;

    static int countToo(int inC) { return 1000 * inC + ++counted; }

    public static void lockedForEver() { locked(Guest::spin); }

    static void spin() {
        while (true) {
            try {
                while (true) counted += 0;
            } catch (Throwable e) {
                // Only abandoning the frames ends this.
            }
        }
    }

    /** Makes an upcall that never returns, for callUpcall to reach from within a native method. */
    public static void prepareUpcall() throws Throwable {
        var type = FunctionDescriptor.ofVoid();
        var spin = Linker.nativeLinker().upcallStub(MethodHandles.lookup().findStatic(Guest.class, "spin", type.toMethodType()), type, Arena.global());
        upcall = Linker.nativeLinker().downcallHandle(spin, type);
    }

    static java.lang.invoke.MethodHandle upcall;

    public static void callUpcall() {
        locked(() -> {
            try {
                upcall.invokeExact();
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        });
    }

    public static int drawnPixel() {
        var image = new java.awt.image.BufferedImage(4, 4, java.awt.image.BufferedImage.TYPE_INT_RGB);
        var g = image.createGraphics();
        g.setColor(java.awt.Color.GREEN);
        g.fillRect(0, 0, 4, 4);
        return image.getRGB(1, 1);
    }

    public static int green() { return java.awt.Color.GREEN.getRGB(); }
}
