// Uses the library's larger services end to end, on loopback: TLS, HTTP, RMI, JMX, preferences and more.
// gc-stress: -Xcortado:gc-stress=3000
// java: -Djava.awt.headless=true -Djava.util.prefs.userRoot=. -Djava.rmi.server.hostname=127.0.0.1 --add-modules jdk.incubator.vector --enable-preview
import module java.base;
import com.sun.net.httpserver.*;
import java.awt.Color;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.lang.management.ManagementFactory;
import java.net.http.*;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.*;
import java.util.prefs.Preferences;
import javax.imageio.ImageIO;
import javax.management.*;
import javax.management.remote.*;
import jdk.incubator.vector.*;

public class Main {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    static void show(String label, Callable<Object> probe) {
        try {
            System.out.println(label + ": " + probe.call());
        } catch (Throwable e) {
            System.out.println(label + " throws " + e);
            e.printStackTrace();
        }
    }

    static Object https() throws Exception {
        char[] password = "secret".toCharArray();
        var store = KeyStore.getInstance(new File(System.getenv("BUILD"), "keys.p12"), password);
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        var server = HttpsServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            try (var out = new GZIPOutputStream(exchange.getResponseBody())) { out.write(body); }
        });
        server.start();
        try (var client = HttpClient.newBuilder().sslContext(context).build()) {
            var request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + server.getAddress().getPort()))
                .POST(HttpRequest.BodyPublishers.ofString("café ".repeat(20_000))).build();
            var response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            return response.sslSession().get().getCipherSuite() + " " + new GZIPInputStream(response.body()).readAllBytes().length;
        } finally {
            server.stop(0);
        }
    }

    public interface Reverser extends Remote { List<String> reverse(List<String> words) throws RemoteException; }
    static final RMIServerSocketFactory ON_LOOPBACK = port -> new ServerSocket(port, 0, LOOPBACK);

    static Object rmi() throws Exception {
        Reverser service = words -> new ArrayList<>(words.reversed());
        try {
            return ((Reverser) UnicastRemoteObject.exportObject(service, 0, null, ON_LOOPBACK)).reverse(List.of("a", "b", "c"));
        } finally {
            UnicastRemoteObject.unexportObject(service, true);
        }
    }

    /** Reads every attribute of the beans that any JVM has, through a remote connection. */
    static Object jmx() throws Exception {
        var server = JMXConnectorServerFactory.newJMXConnectorServer(new JMXServiceURL("service:jmx:rmi://127.0.0.1"),
            Map.of("jmx.remote.rmi.server.socket.factory", ON_LOOPBACK), ManagementFactory.getPlatformMBeanServer());
        server.start();
        try (var connector = JMXConnectorFactory.connect(server.getAddress())) {
            var connection = connector.getMBeanServerConnection();
            var unreadable = new TreeSet<String>();
            for (ObjectName name : connection.queryNames(new ObjectName("java.*:*"), null))
                for (var attribute : connection.getMBeanInfo(name).getAttributes())
                    try {
                        connection.getAttribute(name, attribute.getName());
                    } catch (RuntimeMBeanException e) {
                        if (!attribute.getName().contains("Threshold")) unreadable.add(attribute.getName());
                    }
            return unreadable;
        } finally {
            server.stop();
        }
    }

    static Object preferences() throws Exception {
        Preferences node = Preferences.userRoot().node("a/b");
        node.putInt("size", 42);
        node.flush();
        return Files.readString(Path.of(".java/.userPrefs/a/b/prefs.xml")).lines().filter(line -> line.contains("entry")).toList();
    }

    static Object asynchronousChannels() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
             var client = AsynchronousSocketChannel.open();
             var file = AsynchronousFileChannel.open(Path.of("data"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            client.write(ByteBuffer.wrap("hello".getBytes())).get();
            var buffer = ByteBuffer.allocate(5);
            accepted.get().read(buffer).get();
            return file.write(buffer.flip(), 3).get() + " " + file.size() + " " + file.lock().get().isValid();
        }
    }

    static Object image() throws Exception {
        var image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
        image.setRGB(2, 3, Color.getHSBColor(0.3f, 0.5f, 0.9f).darker().getRGB());
        ImageIO.write(image, "png", new File("dot.png"));
        var shape = new Area(new Ellipse2D.Double(0, 0, 4, 2));
        shape.transform(AffineTransform.getQuadrantRotateInstance(1));
        return new Color(ImageIO.read(new File("dot.png")).getRGB(2, 3)) + " " + shape.getBounds()
            + " " + new java.awt.BasicStroke(2).createStrokedShape(shape).getBounds();
    }

    static Object segments() {
        MemorySegment numbers;
        try (var arena = Arena.ofShared()) {
            numbers = arena.allocateFrom(ValueLayout.JAVA_INT, 1, 2, 3);
            if (numbers.elements(ValueLayout.JAVA_INT).parallel().mapToInt(s -> s.get(ValueLayout.JAVA_INT, 0)).sum() != 6) return "wrong sum";
        }
        try {
            return numbers.get(ValueLayout.JAVA_INT, 0);
        } catch (IllegalStateException e) {
            return e;
        }
    }

    static Object structuredTasks() throws InterruptedException {
        ScopedValue<String> user = ScopedValue.newInstance();
        return ScopedValue.where(user, "ada").call(() -> {
            try (var scope = StructuredTaskScope.open()) {
                var task = scope.fork(() -> user.get() + " " + Thread.currentThread().isVirtual());
                scope.join();
                return task.get();
            }
        });
    }

    static class Tick extends jdk.jfr.Event { int count; }

    static Object unrecordedEvent() {
        var tick = new Tick();
        tick.begin();
        tick.count++;
        tick.commit();
        jdk.jfr.FlightRecorder.register(Tick.class);
        jdk.jfr.FlightRecorder.isAvailable();
        return tick.isEnabled() + " " + tick.shouldCommit() + " " + jdk.jfr.FlightRecorder.isInitialized();
    }

    public static void main(String[] args) {
        show("https", Main::https);
        show("rmi", Main::rmi);
        show("unreadable attributes", Main::jmx);
        show("preferences", Main::preferences);
        show("asynchronous channels", Main::asynchronousChannels);
        show("login", () -> new com.sun.security.auth.module.UnixSystem().getUsername().equals(System.getProperty("user.name")));
        show("image", Main::image);
        show("beans", () -> Stream.of(java.beans.Introspector.getBeanInfo(Color.class).getPropertyDescriptors()).map(p -> p.getName()).toList());
        show("segments", Main::segments);
        show("structured tasks", Main::structuredTasks);
        show("vectors", () -> IntVector.broadcast(IntVector.SPECIES_128, 3).addIndex(2).mul(5).reduceLanes(VectorOperators.ADD)
            + " " + (FloatVector.SPECIES_PREFERRED.length() >= 2));
        show("flight recorder event", Main::unrecordedEvent);
        show("security providers", () -> Stream.of(Security.getProviders()).map(p -> p.getName() + " " + p.getServices().size()).toList());
    }
}
