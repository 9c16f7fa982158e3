public class Target {
    static String state() { return "waiting"; }

    public static void main(String[] args) throws Exception {
        // The loop is optimised before any agent is known of.
        Thread spinner = new Thread(() -> { while (state().charAt(0) == 'w') {} });
        spinner.setDaemon(true);
        if (args[0].equals("spin")) {
            spinner.start();
            Thread.sleep(100);
        }
        System.out.println("ready");
        System.in.read();
        spinner.join();
        System.out.println(state());
    }
}
