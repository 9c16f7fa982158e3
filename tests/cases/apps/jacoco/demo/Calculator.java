package demo;

import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

public class Calculator {
    public static void main(String[] args) {
        for (String text : args) {
            try {
                Expression expression = new Parser(text).parse();
                LongAdder total = new LongAdder();
                IntStream.range(0, 4).parallel().forEach(part -> total.add(expression.sum(part * 500_000, 500_000)));
                System.out.println(text + " sums to " + total);
            } catch (ArithmeticException e) {
                System.out.println(text + " divides by zero");
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
                System.exit(2);
            } finally {
                System.out.flush();
            }
        }
    }
}
