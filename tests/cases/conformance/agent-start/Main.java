// The ways in which an agent starts, or fails to.
// gc-stress: -Xcortado:gc-stress=2000
import java.lang.instrument.Instrumentation;

public class Main {
    public static void premain(String arguments) {
        System.out.println("premain " + arguments);
        if ("exit".equals(arguments)) {
            System.exit(3);
        } else if ("throw".equals(arguments)) {
            throw new IllegalStateException("from the agent");
        }
    }

    public static void agentmain(String arguments, Instrumentation agent) throws Exception {
        agent.retransformClasses(Main.class);
        System.out.println("agentmain '" + arguments + "' " + agent.isRedefineClassesSupported());
    }

    public static void main(String[] args) { System.out.println("main"); }
}
