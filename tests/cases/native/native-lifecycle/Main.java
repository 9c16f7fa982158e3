// Libraries that fail to load, that are unloaded, and that are in use when the program ends.
// gc-stress: -Xcortado:gc-stress=200
import java.io.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

public class Main {
    static native boolean findsItsVM();
    static native void printAtExit();
    static native void block(Runnable first);
    static native void exit(int code);
    static native void fatal();
    static native int openPipe(FileDescriptor writing);
    static native int drain(int reading);

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "loading" -> {
                load("absent", "none");
                load("text", "none");
                load("hooks", "version");
                load("hooks", "throw");
                load("hooks", "succeed");
                load("hooks", "throw");
            }
            case "unloading" -> {
                for (int round = 0; round < 2; round++) {
                    runPlugins();
                    while (System.clearProperty("unloaded") == null) {
                        System.gc();
                        Thread.sleep(5);
                    }
                }
            }
            case "descriptor" -> {
                load("hooks", "succeed");
                var writing = new FileDescriptor();
                int reading = openPipe(writing);
                try (var out = new FileOutputStream(writing)) {
                    out.write(new byte[5]);
                }
                System.out.println("read " + drain(reading));
            }
            case "linked" -> {
                System.loadLibrary("linked");
                System.out.println("finds its VM " + findsItsVM());
            }
            default -> end(args[0]);
        }
    }

    static void load(String name, String behaviour) {
        System.setProperty("behaviour", behaviour);
        try {
            System.loadLibrary(name);
            System.out.println("loaded " + name);
        } catch (UnsatisfiedLinkError | IllegalStateException e) {
            System.out.println(e);
        }
    }

    static void runPlugins() throws Exception {
        System.setProperty("behaviour", "plugin");
        URL[] path = {Path.of(System.getProperty("java.library.path"), "plugin").toUri().toURL()};
        ClassLoader[] loaders = {new URLClassLoader(path), new URLClassLoader(path)};
        for (ClassLoader loader : loaders) ((Runnable) loader.loadClass("Plugin").getConstructor().newInstance()).run();
        java.lang.ref.Reference.reachabilityFence(loaders);
    }

    static void end(String how) throws Exception {
        load("hooks", "succeed");
        var blocked = new java.util.concurrent.CountDownLatch(1);
        new Thread(() -> block(blocked::countDown)).start();
        blocked.await();
        switch (how) {
            case "exit" -> {
                printAtExit();
                System.exit(3);
            }
            case "c-exit" -> {
                printAtExit();
                exit(4);
            }
            default -> fatal();
        }
    }
}
