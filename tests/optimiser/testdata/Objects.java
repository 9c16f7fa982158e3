public class Objects {
    record Pair(int left, long right) {}

    static final class Cell {
        int value;
        synchronized void add(int n) { value += n; }
    }

    static Object leaked;

    // lacks: New|Lock|Load
    static int local(int n) {
        Cell cell = new Cell();
        cell.add(n);
        cell.add(new Pair(n, 2).left());
        return cell.value;
    }

    // The rare path deoptimises, and has the object made then.
    // compilations: 3
    static int leaksLate(int n, int late) {
        Cell cell = new Cell();
        synchronized (cell) {
            for (int i = 0; i < 50; i++) {
                cell.value += i;
                if (n == late && i == 20) leaked = cell;
            }
            return Thread.holdsLock(Objects.class) ? 0 : cell.value;
        }
    }

    // has: New
    // hottest lacks: New
    static Pair accumulate(int n) {
        Pair pair = new Pair(0, 1);
        for (int i = 0; i < n; i++) pair = new Pair(pair.left() + i, pair.right() * 3);
        return pair;
    }

    // lacks: Box|New
    static long boxed(int n) {
        Long total = 0L;
        for (int i = 0; i < n; i++) total += i * 1000;
        return total;
    }

    // The division fails at last, both while best is null and while it is not.
    // lacks: New
    static long best(int n, int failAt) {
        Pair best = null;
        try {
            for (int i = 0; i < n; i++) {
                Pair found = i % 3 == 2 ? new Pair(i * 37 % 101, 1000 / (i - failAt)) : null;
                if (found != null && (best == null || found.left() > best.left())) best = found;
            }
        } catch (ArithmeticException e) {
            return best == null ? -1 : -best.right();
        }
        return best == null ? 0 : best.right();
    }

    // Both variables may name one object, so it stays.
    // has: New
    static int aliased(int n) {
        Cell first = new Cell(), second = first;
        for (int i = 0; i < n; i++) {
            first.value += i;
            if (i == 7) first = new Cell();
            second.value++;
        }
        return first.value * 31 + second.value;
    }

    static int largest(int... values) {
        int most = 0;
        for (int value : values) most = Math.max(most, value);
        return most;
    }

    // lacks: NewArray
    static int varargs(int n) { return largest(n, n ^ 21, 7); }

    // lacks: Service
    static int rows(int n) {
        int[][] table = new int[2][n];
        table[1][n / 2] = n;
        return table[0][n / 2] + table[1][n / 2] + table[0].length;
    }

    static class Base { byte small = -3; final Object name = "base"; }

    static class Sheep extends Base implements Cloneable {
        volatile long age;

        Sheep twin() {
            try {
                return (Sheep) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static class Lamb extends Sheep {}

    // lacks: Call
    static long cloned(Sheep sheep) {
        Sheep twin = sheep.twin();
        twin.age++;
        return twin.age * 7 + sheep.age + twin.small + (twin.name == sheep.name ? 1 : 0);
    }

    // A subclass comes to be loaded.
    static Sheep twinOf(Sheep sheep) { return sheep.twin(); }

    static void flock() throws ReflectiveOperationException {
        Sheep sheep = new Sheep();
        for (sheep.age = 0; sheep.age < 50; sheep.age++) System.out.println(cloned(sheep) + twinOf(sheep).age);
        System.out.println(twinOf((Sheep) Class.forName("Objects$Lamb").getConstructor().newInstance()).getClass());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        flock();
        for (int round = 0; round < 600; round++) {
            System.out.println(local(round) + leaksLate(round, 500) + accumulate(99).right() + boxed(99) + best(99, -1) + aliased(20) + varargs(round) + rows(round + 1));
        }
        System.out.println(((Cell) leaked).value + " " + best(99, 2) + " " + best(99, 50));
        try {
            rows(-3);
        } catch (NegativeArraySizeException e) {
            System.out.println(e);
        }
    }
}
