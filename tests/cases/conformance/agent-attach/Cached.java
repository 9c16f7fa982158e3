import com.sun.tools.attach.VirtualMachine;

/** Code that earlier runs optimised, with the old body inlined, must not outlive an agent's change. */
public class Cached {
    static long early() {
        long total = 0;
        for (int i = 0; i < 2_000_000; i++) {
            total += Target.state().charAt(i % 7);
        }
        return total;
    }

    static long late() {
        long total = 0;
        for (int i = 0; i < 2_000_000; i++) {
            total ^= total * 31 + Target.state().charAt(i % 7);
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        System.out.print(early());
        if (args.length > 0) {
            VirtualMachine.attach(Long.toString(ProcessHandle.current().pid())).loadAgent(args[0], "change");
        }
        System.out.println(" " + early() + " " + late());
    }
}
