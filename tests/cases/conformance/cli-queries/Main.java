// Shows whether it was initialised and run, and with which options.
public class Main {
    static { System.out.println("initialised"); }

    public static void main(String[] args) {
        var options = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments();
        System.out.println(options.stream().filter(option -> option.matches("-[De-].*|-Xss.*")).toList());
    }
}
