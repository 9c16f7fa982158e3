// SCTP on loopback: streams, notifications, options, branching and shutdown. A kernel without it must say so.
import module java.base;
import com.sun.nio.sctp.*;

import static com.sun.nio.sctp.SctpStandardSocketOptions.*;

public class Main {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final NotificationHandler<String> PRINT = (notification, side) -> {
        if (notification instanceof AssociationChangeNotification change) System.out.println(side + " " + change.event());
        if (notification instanceof ShutdownNotification) System.out.println(side + " is asked to shut down");
        return HandlerResult.CONTINUE;
    };

    static void show(MessageInfo info, ByteBuffer buffer) {
        System.out.println(List.of(info.bytes(), info.streamNumber(), info.isComplete(), info.isUnordered(), info.payloadProtocolID(),
            StandardCharsets.UTF_8.decode(buffer.flip())));
        buffer.clear();
    }

    static void oneToOne() throws IOException {
        var buffer = ByteBuffer.allocate(4);
        try (var server = SctpServerChannel.open().bind(ANY_PORT); var client = SctpChannel.open().bind(ANY_PORT)) {
            client.setOption(SCTP_INIT_MAXSTREAMS, InitMaxStreams.create(5, 7)).setOption(SCTP_NODELAY, true).setOption(SO_LINGER, 3).setOption(SO_SNDBUF, 8192);
            System.out.println(List.of(client.getOption(SCTP_INIT_MAXSTREAMS).maxInStreams(), client.getOption(SCTP_NODELAY), client.getOption(SO_LINGER), client.getOption(SO_SNDBUF)));
            client.connect(server.getAllLocalAddresses().iterator().next());
            System.out.println(client.association().maxOutboundStreams() + " " + client.getRemoteAddresses().contains(client.getOption(SCTP_PRIMARY_ADDR)));
            try (var accepted = server.accept()) {
                client.send(ByteBuffer.wrap("espresso".getBytes()), MessageInfo.createOutgoing(null, 3).unordered(true).payloadProtocolID(46));
                for (int part = 0; part < 2; part++) show(accepted.receive(buffer, "server", PRINT), buffer);
                client.shutdown();
                System.out.println(accepted.receive(buffer, "server", PRINT).bytes());
            }
        }
    }

    static void oneToMany() throws IOException {
        var buffer = ByteBuffer.allocateDirect(64);
        try (var first = SctpMultiChannel.open().bind(ANY_PORT); var second = SctpMultiChannel.open().bind(ANY_PORT)) {
            first.send(ByteBuffer.wrap("ping".getBytes()), MessageInfo.createOutgoing(second.getAllLocalAddresses().iterator().next(), 1));
            MessageInfo info = second.receive(buffer, "second", PRINT);
            show(info, buffer);
            try (var branch = second.branch(info.association())) {
                branch.send(ByteBuffer.wrap("pong".getBytes()), MessageInfo.createOutgoing(null, 2));
                show(info = first.receive(buffer, "first", PRINT), buffer);
                first.shutdown(info.association());
                System.out.println(branch.receive(buffer, "branch", (notification, side) -> HandlerResult.RETURN));
            }
        }
    }

    public static void main(String[] args) throws IOException {
        try {
            oneToOne();
            oneToMany();
        } catch (UnsupportedOperationException e) {
            System.out.println(e);
        }
    }
}
