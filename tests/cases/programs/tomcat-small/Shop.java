import java.io.File;
import java.net.*;
import java.net.http.*;
import java.util.*;
import java.util.concurrent.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.jasper.servlet.JasperInitializer;

public class Shop {
    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("base");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", new File(".").getAbsolutePath());
        context.addServletContainerInitializer(new JasperInitializer(), null);
        Tomcat.initWebappDefaults(context);
        tomcat.start();
        try (ExecutorService clients = Executors.newFixedThreadPool(4)) {
            List<Future<String>> visits = new ArrayList<>();
            for (int seed = 0; seed < 4; seed++) {
                Random random = new Random(seed);
                visits.add(clients.submit(() -> visit(tomcat.getConnector().getLocalPort(), Integer.parseInt(args[0]) / 4, random)));
            }
            for (Future<String> visit : visits) System.out.println(visit.get());
        } finally {
            tomcat.stop();
            tomcat.destroy();
        }
    }

    static String visit(int port, int requests, Random random) throws Exception {
        String page = "";
        try (HttpClient client = HttpClient.newBuilder().cookieHandler(new CookieManager()).build()) {
            for (int i = 0; i < requests; i++) {
                URI uri = URI.create("http://127.0.0.1:" + port + "/basket.jsp?item=item" + random.nextInt(40) + "&count=" + random.nextInt(9));
                HttpResponse<String> response = client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
                if (response.statusCode() != 200) throw new IllegalStateException(response.body());
                page = response.body();
            }
        }
        return page;
    }
}
