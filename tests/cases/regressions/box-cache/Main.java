// Which boxes are shared, and how many are made at the start, depends only on the run's own options.
public class Main {
    public static void main(String[] args) throws ReflectiveOperationException {
        for (int value : new int[] {127, 128, 1000, 1001, 2000, 2001})
            if (Integer.valueOf(value) == Integer.valueOf(value)) System.out.print(value + " ");
        var table = Class.forName("java.lang.Integer$IntegerCache").getDeclaredField("cache");
        table.setAccessible(true);
        System.out.println("of " + ((Integer[]) table.get(null)).length);
    }
}
