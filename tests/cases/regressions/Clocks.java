import java.time.*;

/** The clocks agree with each other and never go back, across the change from system calls to generated code. */
public class Clocks {
    public static void main(String[] args) throws Exception {
        long firstNanos = System.nanoTime(), firstMillis = System.currentTimeMillis(), nanos = firstNanos;
        int backwards = 0, apart = 0;
        for (int i = 0; i < 20_000; i++) {
            long before = System.currentTimeMillis(), instant = Instant.now().toEpochMilli(), after = System.currentTimeMillis();
            if (instant < before || instant > after) apart++;
            long now = System.nanoTime();
            if (now < nanos) backwards++;
            nanos = now;
        }
        Thread.sleep(20);
        long slept = System.nanoTime() - nanos, byNanos = (System.nanoTime() - firstNanos) / 1_000_000;
        System.out.println(backwards + " backwards, " + apart + " apart, slept " + (slept >= 20_000_000));
        System.out.println("in step " + (Math.abs(System.currentTimeMillis() - firstMillis - byNanos) < 10_000));
    }
}
