// Memory outside the heap, references, folders, archives, processes and datagrams.
import java.io.*;
import java.lang.foreign.Arena;
import java.lang.ref.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

public class Resources {
    public static long directBuffers() {
        long sum = 0;
        for (int i = 0; i < 2000; i++) sum += ByteBuffer.allocateDirect(64 + i % 4000).putInt(0, i).getInt(0);
        return sum;
    }

    public static long arenas() {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            try (Arena arena = Arena.ofConfined()) { sum += arena.allocateFrom("item " + i).getString(0).length(); }
        }
        return sum;
    }

    public static long sharedArenas() {
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            try (Arena arena = Arena.ofShared()) { sum += arena.allocate(1000).byteSize(); }
        }
        return sum;
    }

    static final Cleaner CLEANER = Cleaner.create();

    public static long cleaners() {
        long count = 0;
        for (int i = 0; i < 10_000; i++, count++) CLEANER.register(new byte[200], () -> {});
        return count;
    }

    public static long explicitCollections() {
        var weak = new WeakReference<>(new Object());
        System.gc();
        return weak.refersTo(null) ? 1 : 0;
    }

    static class Tree {
        static final Path ROOT = Platform.SCRATCH.resolve("tree"), ARCHIVE = Platform.SCRATCH.resolve("tree.zip");

        static {
            try (var zip = new ZipOutputStream(Files.newOutputStream(ARCHIVE))) {
                for (int i = 0; i < 500; i++) {
                    String name = "folder" + i % 20 + "/file" + i, text = Text.PROSE.substring(i, 4 * i + 100);
                    Files.createDirectories(ROOT.resolve(name).getParent());
                    Files.writeString(ROOT.resolve(name), text);
                    zip.putNextEntry(new ZipEntry(name));
                    zip.write(text.getBytes());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static long folderWalks() throws IOException {
        try (var paths = Files.walk(Tree.ROOT)) {
            return paths.map(Path::toFile).filter(File::isFile).mapToLong(File::length).sum();
        }
    }

    public static long archiveEntries() throws IOException {
        long size = 0;
        try (var zip = new ZipFile(Tree.ARCHIVE.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                try (var in = zip.getInputStream(entry)) { size += in.readAllBytes().length; }
            }
        }
        return size;
    }

    public static long smallDeflations() {
        byte[] text = Text.PROSE.substring(0, 250).repeat(2).getBytes(), packed = new byte[1000];
        long count = 0;
        for (int i = 0; i < 100; i++) {
            try (var deflater = new Deflater()) {
                deflater.setInput(text);
                deflater.finish();
                if (deflater.deflate(packed) < text.length) count++;
            }
        }
        return count;
    }

    public static long mappedFiles() throws IOException {
        long sum = 0;
        try (var channel = FileChannel.open(Tree.ARCHIVE)) {
            for (int i = 0; i < 100; i++) {
                try (Arena arena = Arena.ofConfined()) { sum += channel.map(FileChannel.MapMode.READ_ONLY, 0, 8192, arena).asByteBuffer().getShort(); }
            }
        }
        return sum;
    }

    public static long unbufferedWrites() throws IOException {
        try (var out = new PrintStream(new FileOutputStream("/dev/null"), true)) {
            for (int i = 0; i < 5000; i++) out.println(i);
            return out.checkError() ? 0 : 1;
        }
    }

    public static long processes() throws Exception {
        Process echo = new ProcessBuilder("echo", "hello").start();
        return echo.getInputStream().readAllBytes().length + echo.waitFor();
    }

    public static long datagrams() throws IOException {
        long size = 0;
        try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            var packet = new DatagramPacket(new byte[100], 100, socket.getLocalSocketAddress());
            for (int i = 0; i < 1000; i++, size += packet.getLength()) {
                socket.send(packet);
                socket.receive(packet);
            }
        }
        return size;
    }

    public static long connections() throws IOException {
        long sum = 0;
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 50; i++) {
                try (var client = new Socket(listener.getInetAddress(), listener.getLocalPort()); var peer = listener.accept()) {
                    client.setSoLinger(true, 0); // so that ports do not run out
                    client.getOutputStream().write(i);
                    sum += peer.getInputStream().read();
                }
            }
        }
        return sum;
    }

    public static long randomIdentifiers() {
        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += UUID.randomUUID().version();
        return sum;
    }
}
