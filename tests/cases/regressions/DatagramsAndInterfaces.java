import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import jdk.net.ExtendedSocketOptions;

/** UDP, multicast, interfaces and names, all on loopback. */
public class DatagramsAndInterfaces {
    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static void exchange(StandardProtocolFamily family, String host) throws Exception {
        var anyPort = new InetSocketAddress(host, 0);
        try (var near = DatagramChannel.open(family).bind(anyPort); var far = DatagramChannel.open(family).bind(anyPort)) {
            SocketAddress address = far.getLocalAddress();
            ByteBuffer buffer = ByteBuffer.allocate(4);
            show("cut short", () -> near.send(ByteBuffer.allocate(9), address) + " " + far.receive(buffer).equals(near.getLocalAddress()) + " " + buffer.position());
            show("empty", () -> near.send(ByteBuffer.allocate(0), address) + " " + (far.receive(buffer.clear()) != null) + " " + buffer.position());
            show("too long", () -> near.send(ByteBuffer.allocate(70_000), address));
            show("nothing", () -> ((DatagramChannel) far.configureBlocking(false)).receive(buffer));
            show("fragments", () -> near.setOption(ExtendedSocketOptions.IP_DONTFRAGMENT, true).getOption(ExtendedSocketOptions.IP_DONTFRAGMENT));
            near.connect(address);
            far.close();
            show("unreachable", () -> near.write(ByteBuffer.allocate(1)) + near.read(buffer));
            show("disconnect", () -> near.disconnect().isConnected());
        }
    }

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        NetworkInterface lo = NetworkInterface.getByInetAddress(loopback);
        exchange(StandardProtocolFamily.INET, "127.0.0.1");
        if (lo.inetAddresses().anyMatch(address -> address instanceof Inet6Address)) {
            exchange(StandardProtocolFamily.INET6, "::1");
            exchange(StandardProtocolFamily.INET6, "127.0.0.1");
        }
        try (var socket = new DatagramSocket(0, loopback)) {
            socket.setSoTimeout(20);
            show("timeout", () -> { socket.receive(new DatagramPacket(new byte[1], 1)); return null; });
        }
        show("multicast", () -> {
            try (var channel = DatagramChannel.open(StandardProtocolFamily.INET)) {
                channel.setOption(StandardSocketOptions.IP_MULTICAST_IF, lo).setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0);
                channel.join(InetAddress.getByName("239.1.2.3"), lo).block(loopback).unblock(loopback).drop();
                channel.join(InetAddress.getByName("232.1.2.3"), lo, loopback).drop();
                return List.of(channel.getOption(StandardSocketOptions.IP_MULTICAST_IF), channel.getOption(StandardSocketOptions.IP_MULTICAST_TTL),
                        channel.getOption(StandardSocketOptions.IP_MULTICAST_LOOP));
            }
        });

        for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            show(each.getName(), () -> Arrays.asList(each.getIndex(), each.getInterfaceAddresses(), each.isUp(), each.isLoopback(), each.isPointToPoint(),
                    each.supportsMulticast(), each.getMTU(), Arrays.toString(each.getHardwareAddress()), each.isVirtual()));
        }
        show("find", () -> Arrays.asList(NetworkInterface.getByIndex(lo.getIndex()), NetworkInterface.getByName(lo.getName()), NetworkInterface.getByName("none")));
        show("localhost", () -> InetAddress.getByName("localhost") + " " + loopback.getHostName());
        show("reachable", () -> loopback.isReachable(2000));
        show("proxies", () -> ProxySelector.getDefault().select(URI.create("http://localhost/")));
    }
}
