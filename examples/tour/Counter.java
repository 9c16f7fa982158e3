public class Counter implements Runnable {
    static int made = 100;
    int count;

    Counter() {
        made++;
    }

    int add(int step) {
        return count += step;
    }

    public void run() {
        add(2);
        System.out.println("Hello World!");
    }

    public static Runnable make() {
        return new Counter();
    }
}
