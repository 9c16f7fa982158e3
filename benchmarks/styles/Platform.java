// What a program asks of the operating system, and of class loading.
import static java.lang.constant.ConstantDescs.*;

import java.io.*;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.security.KeyStore;
import java.util.concurrent.*;
import java.util.function.IntUnaryOperator;
import javax.net.ssl.*;

public class Platform {
    static final Path SCRATCH = Path.of(System.getProperty("scratch", "."));

    /** Returns the file of an IntUnaryOperator whose method has about nine bytes for each step. */
    static byte[] operator(int steps) {
        return ClassFile.of().build(ClassDesc.of("Generated"), type -> type
            .withFlags(ClassFile.ACC_PUBLIC).withInterfaceSymbols(ClassDesc.of(IntUnaryOperator.class.getName()))
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC, code -> {
                for (int i = 0; i < steps; i++) code.iload(1).bipush(31).imul().sipush(i).ixor().istore(1);
                code.iload(1).ireturn();
            }));
    }

    static class OneClass extends ClassLoader {
        IntUnaryOperator make(byte[] file) throws ReflectiveOperationException {
            return (IntUnaryOperator) defineClass(null, file, 0, file.length).getConstructor().newInstance();
        }
    }

    static class Generated {
        static final byte[] SMALL = operator(10), HUGE = operator(6000);
        static IntUnaryOperator huge;
    }

    public static long loaders() throws Exception {
        long sum = 0;
        for (int i = 0; i < 200; i++) sum += new OneClass().make(Generated.SMALL).applyAsInt(i);
        return sum;
    }

    public static long hiddenClasses() throws Exception {
        long count = 0;
        for (int i = 0; i < 200; i++) count += MethodHandles.lookup().defineHiddenClass(Generated.SMALL, true).lookupClass().getModifiers();
        return count;
    }

    public static long hugeMethodOnce() throws Exception { return new OneClass().make(Generated.HUGE).applyAsInt(1); }

    public static long hugeMethodOften() throws Exception {
        if (Generated.huge == null) Generated.huge = new OneClass().make(Generated.HUGE);
        long sum = 0;
        for (int i = 0; i < 200; i++) sum += Generated.huge.applyAsInt(i);
        return sum;
    }

    public static long smallFiles() throws IOException {
        long size = 0;
        for (int i = 0; i < 100; i++) {
            Path file = Files.writeString(SCRATCH.resolve("small" + i), "line " + i);
            size += Files.size(file) + Files.readString(file).length();
            Files.delete(file);
        }
        return size;
    }

    public static long largeFile() throws IOException {
        File file = SCRATCH.resolve("large").toFile();
        try (var out = new FileOutputStream(file)) {
            for (int i = 0; i < 1000; i++) out.write(new byte[8192]);
        }
        try (var in = new FileInputStream(file)) {
            return in.transferTo(OutputStream.nullOutputStream());
        } finally {
            file.delete();
        }
    }

    public static long positionedReads() throws IOException {
        Path file = Files.write(SCRATCH.resolve("pages"), new byte[1 << 16]);
        ByteBuffer page = ByteBuffer.allocateDirect(256);
        long read = 0;
        try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.DELETE_ON_CLOSE)) {
            for (int i = 0; i < 5000; i++) read += channel.read(page.clear(), i * 13);
        }
        return read;
    }

    /** Sends messages to a thread that sends them back. */
    static long echo(ServerSocket listener, Socket client, int messages, int size) throws Exception {
        try (listener; client) {
            var server = new FutureTask<>(() -> {
                try (Socket peer = listener.accept()) {
                    peer.setTcpNoDelay(true);
                    return peer.getInputStream().transferTo(peer.getOutputStream());
                }
            });
            new Thread(server).start();
            client.setTcpNoDelay(true);
            client.connect(listener.getLocalSocketAddress());
            byte[] message = new byte[size];
            for (int i = 0; i < messages; i++) {
                client.getOutputStream().write(message);
                client.getInputStream().readNBytes(message, 0, size);
            }
            client.shutdownOutput();
            return server.get();
        }
    }

    static long plainEcho(int messages, int size) throws Exception {
        return echo(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()), new Socket(), messages, size);
    }

    public static long socketRoundTrips() throws Exception { return plainEcho(500, 64); }

    public static long socketBulk() throws Exception { return plainEcho(200, 32 << 10); }

    public static long selector() throws IOException {
        try (var listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
             var client = SocketChannel.open(listener.getLocalAddress()); var peer = listener.accept(); var selector = Selector.open()) {
            client.setOption(StandardSocketOptions.TCP_NODELAY, true);
            peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            ByteBuffer buffer = ByteBuffer.allocateDirect(64);
            long read = 0;
            for (int i = 0; i < 1000; i++) {
                client.write(buffer.clear());
                selector.select(key -> {});
                read += peer.read(buffer.clear());
            }
            return read;
        }
    }

    static class Secure {
        static final SSLContext CONTEXT = load();

        static SSLContext load() {
            try {
                char[] password = "benchmark".toCharArray();
                KeyStore store = KeyStore.getInstance(SCRATCH.resolve("keys.p12").toFile(), password);
                var keys = KeyManagerFactory.getInstance("PKIX");
                var trust = TrustManagerFactory.getInstance("PKIX");
                keys.init(store, password);
                trust.init(store);
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
                return context;
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }

        static long echo(int messages, int size) throws Exception {
            return Platform.echo(CONTEXT.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress()),
                CONTEXT.getSocketFactory().createSocket(), messages, size);
        }
    }

    public static long tlsHandshakes() throws Exception { return Secure.echo(1, 1); }

    public static long tlsBulk() throws Exception { return Secure.echo(200, 32 << 10); }
}
