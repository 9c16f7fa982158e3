import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/** An HTTP server on loopback. Its arguments are plain, database or jdk, and a folder in which it writes its port. */
public class Main {
    static final byte[] GREETING = "Hello, world\n".getBytes(StandardCharsets.UTF_8);

    static class Greeter extends HttpServlet {
        @Override protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.setContentType("text/plain");
            response.getOutputStream().write(GREETING);
        }
    }

    static class Teller extends HttpServlet {
        private final Bank bank;

        Teller(Bank bank) { this.bank = bank; }

        static int number(HttpServletRequest request, String name) { return Integer.parseInt(request.getParameter(name)); }

        @Override protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
            response.setContentType("text/plain;charset=utf-8");
            try {
                response.getWriter().write(switch (request.getPathInfo()) {
                    case "/statement" -> bank.statement(number(request, "account"));
                    case "/pay" -> bank.pay(number(request, "payer"), number(request, "payee"), number(request, "amount"));
                    default -> bank.audit();
                });
            } catch (SQLException | InterruptedException e) {
                throw new ServletException(e);
            }
        }
    }

    static int jetty(HttpServlet servlet) throws Exception {
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(servlet), "/*");
        server.setHandler(context);
        server.start();
        return ((ServerConnector) server.getConnectors()[0]).getLocalPort();
    }

    static int jdk() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024, "/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, GREETING.length);
                exchange.getResponseBody().write(GREETING);
            }
        });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        return server.getAddress().getPort();
    }

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[1]);
        int port = switch (args[0]) {
            case "plain" -> jetty(new Greeter());
            case "database" -> jetty(new Teller(new Bank(folder.resolve("bank"))));
            case "jdk" -> jdk();
            default -> throw new IllegalArgumentException("no server is called " + args[0]);
        };
        Files.writeString(folder.resolve("port"), port + "\n");
    }
}
