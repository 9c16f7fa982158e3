// One VM loads agents into another.
// gc-stress: -Xcortado:gc-stress=5000
import com.sun.tools.attach.VirtualMachine;
import java.io.*;
import java.util.*;

public class Main {
    interface Action { void run(VirtualMachine target) throws Exception; }

    static void with(List<String> java, String options, Action... actions) throws Exception {
        List<String> command = new ArrayList<>(java);
        command.addAll(List.of(options.split(" ")));
        Process process = new ProcessBuilder(command).start();
        try {
            BufferedReader output = process.inputReader();
            System.out.println(options + ": " + output.readLine());
            VirtualMachine target = VirtualMachine.attach(Long.toString(process.pid()));
            for (Action action : actions) {
                try {
                    action.run(target);
                } catch (Exception e) {
                    System.out.println(e);
                }
            }
            target.detach();
            process.getOutputStream().close();
            output.lines().forEach(System.out::println);
            System.out.println(process.errorReader().lines().filter(line -> line.contains("loaded dynamically")).count() + " warnings");
            System.out.println("exit " + process.waitFor() + ", socket left: " + new File("/tmp/.java_pid" + process.pid()).exists());
        } finally {
            process.destroyForcibly();
        }
    }

    public static void main(String[] args) throws Exception {
        String jar = args[0] + "/agent.jar";
        List<String> java = List.of(args).subList(1, args.length);
        with(java, "-Dcolour=blé Target spin",
            target -> System.out.println(target.getSystemProperties().get("colour") + " " + target.getAgentProperties().get("sun.java.command")),
            target -> target.loadAgent(args[0] + "/absent.jar"),
            target -> target.loadAgent(jar),
            target -> target.loadAgent(jar, "fail"),
            target -> target.loadAgent(jar, "change"));
        with(java, "-XX:+EnableDynamicAgentLoading --limit-modules=java.base,java.instrument Target rest", target -> target.loadAgent(jar, "a=b"));
        with(java, "-XX:-EnableDynamicAgentLoading Target rest", target -> target.loadAgent(jar));
    }
}
