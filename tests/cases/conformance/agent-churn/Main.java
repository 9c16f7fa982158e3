// A program gives the same results while an agent keeps redefining all its classes and the library's.
// gc-stress: -Xcortado:gc-stress=20000
import java.lang.invoke.*;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;
import java.util.stream.*;

public class Main {
    sealed interface Tree permits Leaf, Fork {}
    record Leaf(int value) implements Tree {}
    record Fork(Tree left, Tree right) implements Tree {}

    static Tree grow(Random random, int depth) {
        return depth == 0 ? new Leaf(random.nextInt(100)) : new Fork(grow(random, depth - 1), grow(random, depth - 1));
    }

    static int sum(Tree tree) {
        return switch (tree) {
            case Leaf(int value) -> value;
            case Fork(Tree left, Tree right) -> sum(left) + sum(right);
        };
    }

    static String work() throws Throwable {
        Random random = new Random(5);
        Tree tree = grow(random, 10);
        Map<Integer, String> words = IntStream.range(0, 3000).mapToObj(i -> Integer.toString(random.nextInt(1 << 20), 36))
            .filter(Pattern.compile("[a-k].*\\d").asPredicate())
            .collect(Collectors.groupingBy(String::length, ConcurrentSkipListMap::new, Collectors.joining()));
        MethodHandle sum = MethodHandles.lookup().findStatic(Main.class, "sum", MethodType.methodType(int.class, Tree.class));
        int failures = 0;
        for (String word : List.of("12", "x", "", "99999999999")) {
            try {
                Integer.class.getMethod("parseInt", String.class).invoke(null, word);
            } catch (java.lang.reflect.InvocationTargetException e) {
                failures++;
            }
        }
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(words.toString().getBytes());
        return String.format("%d %d %d %x", (int) sum.invokeExact(tree), tree.hashCode(), failures, new BigInteger(1, digest).pow(40).mod(BigInteger.TEN.pow(20)));
    }

    public static void main(String[] args) throws Exception {
        Set<String> results = ConcurrentHashMap.newKeySet();
        Runnable worker = () -> {
            for (int round = 0; round < 30 || Churn.batches < 20; round++) {
                try {
                    results.add(work());
                } catch (Throwable e) {
                    results.add(e.toString());
                }
            }
        };
        Thread other = Thread.ofVirtual().start(worker);
        worker.run();
        other.join();
        System.out.println(results);
    }
}
