package main

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// server offers its MBeans on a port of the loopback interface, prints the port, and ends with its input.
const server = `
import java.lang.management.ManagementFactory;
import java.net.*;
import java.rmi.registry.LocateRegistry;
import java.rmi.server.RMIServerSocketFactory;
import java.util.Map;
import javax.management.remote.*;

class Server {
    static int port;

    static void main() throws Exception {
        RMIServerSocketFactory loopback = any -> {
            var socket = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
            port = socket.getLocalPort();
            return socket;
        };
        var registry = LocateRegistry.createRegistry(0, null, loopback);
        String address = "127.0.0.1:" + port;
        JMXConnectorServerFactory.newJMXConnectorServer(new JMXServiceURL("service:jmx:rmi://127.0.0.1/jndi/rmi://" + address + "/jmxrmi"),
            Map.of("jmx.remote.rmi.server.socket.factory", loopback), ManagementFactory.getPlatformMBeanServer()).start();
        System.out.println(address);
        System.in.read();
        java.lang.ref.Reference.reachabilityFence(registry);
        System.exit(0);
    }
}`

func TestRun(t *testing.T) {
	t.Setenv("CORTADO_CACHE", "off")
	hotspot := exec.CommandContext(t.Context(), jdktest.Tool(t, "java"), "-XX:+UseSerialGC", "-Djava.rmi.server.hostname=127.0.0.1",
		"-cp", jdktest.Compile(t, map[string]string{"Server.java": server}), "Server")
	stdin, _ := hotspot.StdinPipe()
	stdout, _ := hotspot.StdoutPipe()
	if err := hotspot.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = stdin.Close(), hotspot.Wait() }()
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	const want = `"java.lang:name=Copy,type=GarbageCollector": "Copy"
"java.lang:name=MarkSweepCompact,type=GarbageCollector": "MarkSweepCompact"
`
	var out strings.Builder
	if err := run(t.Context(), strings.TrimSpace(address), "java.lang:type=GarbageCollector,*", "Name", &out); err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
