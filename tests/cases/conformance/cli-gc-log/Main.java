public class Main {
    public static void main(String[] args) {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) System.gc();
    }
}
