import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** TCP and Unix domain sockets on loopback: blocking, selected, asynchronous and on virtual threads. */
public class StreamSockets {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    /** Runs a step that blocks, and then ends its wait. */
    static void unblock(String label, Step blocking, Closeable end) throws Exception {
        Thread thread = new Thread(() -> show(label, blocking));
        thread.start();
        Thread.sleep(100);
        if (end == null) {
            thread.interrupt();
        } else {
            end.close();
        }
        thread.join();
    }

    static void classic() throws Exception {
        ServerSocket server = new ServerSocket();
        server.bind(ANY_PORT);
        SocketAddress address = server.getLocalSocketAddress();
        show("in use", () -> { new ServerSocket().bind(address); return null; });
        Socket near = new Socket();
        near.connect(address, 5000);
        Socket far = server.accept();
        show("peer", () -> far.getRemoteSocketAddress().equals(near.getLocalSocketAddress()) + " " + far.getInetAddress());

        near.setSoLinger(true, 3);
        near.setTrafficClass(0x11);
        near.setReceiveBufferSize(30_000);
        near.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
        show("options", () -> List.of(near.getSoLinger(), far.getSoLinger(), near.getTrafficClass(), near.getReceiveBufferSize(),
                near.getOption(ExtendedSocketOptions.TCP_KEEPIDLE), server.getReuseAddress()));
        show("bad option", () -> near.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 9999));
        far.setOOBInline(true);
        near.sendUrgentData('u');
        near.getOutputStream().write("abc".getBytes());
        show("data", () -> new String(far.getInputStream().readNBytes(2)) + far.getInputStream().available());
        near.setSoTimeout(30);
        show("timeout", () -> near.getInputStream().read());
        far.setSoLinger(true, 0);
        far.close();
        near.setSoTimeout(0);
        show("reset", () -> near.getInputStream().read());
        show("broken", () -> { near.getOutputStream().write(1); return null; });

        Socket quiet = new Socket(server.getInetAddress(), server.getLocalPort()), held = server.accept();
        unblock("closed while reading", () -> quiet.getInputStream().read(), quiet);
        show("end", () -> held.getInputStream().read());
        unblock("closed while accepting", server::accept, server);
        show("refused", () -> SocketChannel.open(address));
    }

    static void channels() throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT); var selector = Selector.open()) {
            SocketChannel near = SocketChannel.open();
            SelectionKey key = near.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
            if (!near.connect(server.getLocalAddress())) {
                selector.select(ready -> {});
                near.finishConnect();
            }
            SocketChannel far = server.accept();
            key.interestOps(SelectionKey.OP_READ);
            show("idle", () -> List.of(selector.selectNow(), selector.select(20), near.read(ByteBuffer.allocate(1))));
            unblock("woken", selector::select, selector::wakeup);
            unblock("readable", selector::select, () -> far.write(ByteBuffer.allocate(3)));
            key.cancel();
            selector.selectNow();
            near.configureBlocking(true);

            var reader = new FutureTask<>(() -> Channels.newInputStream(near).readAllBytes().length);
            new Thread(reader).start();
            show("whole write", () -> far.write(new ByteBuffer[] {ByteBuffer.allocateDirect(5_000_000), ByteBuffer.allocateDirect(1)}));
            try (var file = FileChannel.open(Files.write(Path.of("sent"), new byte[1_000_000]))) {
                show("send a file", () -> file.transferTo(10, Long.MAX_VALUE, far));
            }
            far.shutdownOutput();
            show("received", reader::get);
            unblock("interrupted", () -> far.read(ByteBuffer.allocate(1)), null);
        }
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var near = AsynchronousSocketChannel.open()) {
            var accepted = server.accept();
            near.connect(server.getLocalAddress()).get();
            var reading = accepted.get().read(ByteBuffer.allocate(10));
            show("asynchronous", () -> near.write(ByteBuffer.allocate(4)).get() + " " + reading.get());
        }
    }

    static void local() throws Exception {
        var address = UnixDomainSocketAddress.of("socket");
        show("no socket", () -> SocketChannel.open(address));
        show("long path", () -> SocketChannel.open(UnixDomainSocketAddress.of("s".repeat(107))));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var near = SocketChannel.open(address); var far = server.accept()) {
            show("local", () -> List.of(server.getLocalAddress(), far.getRemoteAddress(), near.write(ByteBuffer.allocate(2)), far.read(ByteBuffer.allocate(9))));
            show("credentials", () -> far.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(address.getPath())));
        }
    }

    static void virtual() throws Exception {
        int clients = 50;
        try (var server = new ServerSocket(0, clients, ANY_PORT.getAddress()); var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            var replies = new ArrayList<Future<Integer>>();
            var accepted = new ArrayList<Socket>();
            for (int i = 0; i < clients; i++) {
                replies.add(threads.submit(() -> {
                    try (var socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                        return socket.getInputStream().read();
                    }
                }));
                accepted.add(server.accept());
            }
            int sum = 0;
            for (int i = 0; i < clients; i++) {
                accepted.get(i).getOutputStream().write(i);
                sum += replies.get(i).get();
            }
            System.out.println("virtual threads: " + sum);
        }
    }

    public static void main(String[] args) throws Exception {
        classic();
        channels();
        asynchronous();
        local();
        virtual();
    }
}
