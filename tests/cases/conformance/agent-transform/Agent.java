import java.lang.instrument.Instrumentation;
import java.util.*;

public class Agent {
    public static final List<Instrumentation> all = new ArrayList<>();

    public static void premain(String arguments, Instrumentation agent) {
        all.add(agent);
        System.out.println("premain(" + arguments + ") on " + Thread.currentThread().getName() + ": " + agent.isRedefineClassesSupported()
            + " " + agent.isRetransformClassesSupported() + " " + agent.isNativeMethodPrefixSupported());
    }
}
