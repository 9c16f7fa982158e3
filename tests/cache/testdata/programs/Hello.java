public class Hello {
    public static void main(String[] args) {
        Runnable greet = () -> System.out.println("hello " + args.length);
        greet.run();
    }
}
