import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;
import java.security.ProtectionDomain;

public class Agent implements ClassFileTransformer {
    public static void agentmain(String arguments, Instrumentation agent) throws Exception {
        System.out.println("agentmain(" + arguments + ") on " + Thread.currentThread().getName());
        if ("fail".equals(arguments)) {
            throw new IllegalStateException();
        } else if ("change".equals(arguments)) {
            agent.addTransformer(new Agent(), true);
            agent.retransformClasses(Class.forName("Target"));
        }
    }

    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
        return redefined == null ? null : new String(file, ISO_8859_1).replace("waiting", "changed").getBytes(ISO_8859_1);
    }
}
