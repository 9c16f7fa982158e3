import module java.base;

/** Threads load, link and make hot the same classes at once, the library's and the program's. */
public class Race {
    sealed interface Shape {}
    record Square(int side) implements Shape {}
    record Circle(int radius) implements Shape {}

    static int size(Shape shape) {
        return switch (shape) {
            case Square s -> s.side();
            case Circle c -> c.toString().length();
        };
    }

    static long work() {
        var sorted = new ConcurrentSkipListMap<BigInteger, Shape>();
        long sum = Pattern.compile("[a-z]+(\\d)").matcher("abc1 d2").results().count() + LocalDate.of(2020, 2, 28).plusDays(2).getDayOfYear();
        for (int i = 0; i < 3000; i++) {
            sorted.put(BigInteger.valueOf(i % 50).pow(3), i % 2 == 0 ? new Square(i) : new Circle(i));
            sum += size(sorted.lastEntry().getValue());
        }
        return sum + sorted.values().stream().mapToInt(Race::size).sum();
    }

    public static void main(String[] args) throws Exception {
        var barrier = new CyclicBarrier(8);
        try (var pool = Executors.newFixedThreadPool(8)) {
            Callable<Long> task = () -> {
                barrier.await();
                return work();
            };
            for (var result : pool.invokeAll(Collections.nCopies(8, task))) System.out.println(result.get());
        }
    }
}
