// Thousands of threads that run out of room together share a collection.
// java: -Xmn4m
// gc-stress: -Xcortado:gc-stress=10000
import module java.base;

public class CrowdAllocates {
    static volatile Object sink;

    public static void main(String[] args) {
        int crowd = 20_000;
        var gathered = new CountDownLatch(crowd);
        var total = new LongAdder();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < crowd; i++)
                threads.submit(() -> {
                    gathered.countDown();
                    gathered.await();
                    byte[] own = new byte[2000];
                    total.add(own.length);
                    return sink = own;
                });
        }
        System.out.println(total);
    }
}
