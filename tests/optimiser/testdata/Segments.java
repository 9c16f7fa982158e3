import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;

public class Segments {
    // has with vectors: Reduce
    // hottest lacks: Guard|Poll
    static long sum(MemorySegment ints, long count) {
        long total = 0;
        for (long i = 0; i < count; i++) total += ints.getAtIndex(JAVA_INT, i);
        return total;
    }

    // has with vectors: vector = Add
    // hottest lacks: Guard|Poll
    static void increment(MemorySegment to, MemorySegment from, int count) {
        for (int i = 0; i < count; i++) to.setAtIndex(JAVA_INT_UNALIGNED, i, from.getAtIndex(JAVA_INT_UNALIGNED, i) + 1);
    }

    // has with vectors: vector = Mul
    static void scale(MemorySegment floats, int first, int count) {
        for (int i = 0; i < count; i++) floats.setAtIndex(JAVA_FLOAT, first + i, floats.getAtIndex(JAVA_FLOAT, first + i) * 1.5f);
    }

    // The counter is an offset, and the test of its alignment leaves the loop too.
    // hottest lacks: Guard|Poll
    static long fold(MemorySegment longs, long from) {
        long hash = 0;
        for (long at = from; at < longs.byteSize(); at += 8) hash = hash * 31 + longs.get(JAVA_LONG, at);
        return hash;
    }

    static void attempt(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | InternalError e) {
            System.out.println(e.getClass());
        }
    }

    // These are as above, but come to be compiled again.
    static void count(MemorySegment ints, long from, long to) {
        for (long i = from; i < to; i++) ints.setAtIndex(JAVA_INT, i, ints.getAtIndex(JAVA_INT, i) + 1);
    }

    static long stride(MemorySegment ints, long from) {
        long total = 0;
        for (long at = from; at < 4000; at += 4) total += ints.get(JAVA_INT, at);
        return total;
    }

    static void forever(MemorySegment ints) {
        while (true) for (int i = 0; i < 2000; i++) ints.setAtIndex(JAVA_INT, i, i);
    }

    // A fault in a vector must leave each element before it counted once.
    static void truncation(Arena arena) throws Exception {
        try (var file = FileChannel.open(Files.createTempFile("mapped", null), StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 17, arena).asSlice(12);
            long[] total = {0};
            Runnable both = () -> {
                attempt(() -> { for (int i = 0; i < 30_000; i++) mapped.setAtIndex(JAVA_INT, i, mapped.getAtIndex(JAVA_INT, i) + 1); });
                attempt(() -> {
                    int read = 0;
                    try {
                        for (int i = 0; i < 30_000; i++) read += mapped.getAtIndex(JAVA_INT, i);
                    } finally {
                        total[0] += read;
                    }
                });
            };
            for (int round = 0; round < 20; round++) both.run();
            file.truncate(1 << 16);
            both.run();
            System.out.println(total[0]);
        }
    }

    static void closing() throws InterruptedException {
        Arena shared = Arena.ofShared();
        MemorySegment ints = shared.allocate(1 << 20);
        CountDownLatch warm = new CountDownLatch(1);
        Thread user = Thread.ofPlatform().start(() -> attempt(() -> {
            for (int round = 0; round < 50; round++) count(ints, 0, 2000);
            warm.countDown();
            forever(ints);
        }));
        warm.await();
        Thread.sleep(50);
        shared.close();
        user.join();
    }

    public static void main(String[] args) throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment a = arena.allocate(JAVA_LONG, 1100), floats = arena.allocate(JAVA_LONG, 1000);
            for (int round = 0; round < 80; round++) {
                increment(a.asSlice(round), a.asSlice(40), 2000); // which overlap by every amount
                floats.setAtIndex(JAVA_FLOAT, round * 7, round);
                scale(floats, round % 5, 1900);
                System.out.println(sum(a, 2000 + round) + " " + fold(a, round * 8) + " " + fold(floats, 0) + " " + stride(a, 0));
            }
            for (int round = 0; round < 20; round++) count(a, round, 2000);
            attempt(() -> count(a, 100, 2201));
            attempt(() -> count(a, Long.MAX_VALUE / 2, Long.MAX_VALUE));
            attempt(() -> stride(a, 2));
            System.out.println(fold(a, 0));
            truncation(arena);
        }
        closing();
    }
}
