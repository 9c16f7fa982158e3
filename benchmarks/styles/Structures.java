// Objects, calls and hand-made data structures.
import java.util.*;
import java.util.function.*;

public class Structures {
    record Vec(double x, double y, double z) {
        Vec plus(Vec o) { return new Vec(x + o.x, y + o.y, z + o.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        double dot(Vec o) { return x * o.x + y * o.y + z * o.z; }
    }

    public static long vectors() {
        Vec position = new Vec(1, 0, 0), velocity = new Vec(0, 1, 0.1);
        for (int i = 0; i < 500_000; i++) {
            double squared = position.dot(position);
            Vec pull = squared > 1.01 ? position.times(-1 / squared) : position.times(-1);
            velocity = velocity.plus(pull.times(0.001));
            position = position.plus(velocity.times(0.001));
        }
        return (long) (position.x * 1e6);
    }

    static Optional<Integer> half(int n) { return n % 2 == 0 ? Optional.of(n / 2) : Optional.empty(); }

    public static long optionals() {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += half(i).flatMap(Structures::half).map(n -> n + 1).filter(n -> n % 3 != 0).orElse(-1);
        return sum;
    }

    public static long boxedSums() {
        Long sum = 0L;
        Double mean = 0.0;
        for (Integer i = 0; i < 1_000_000; i++) { sum += i; mean += i * 1e-6; }
        return sum + mean.longValue();
    }

    static final class Tree {
        Tree left, right;
        int key, height = 1;

        static int height(Tree t) { return t == null ? 0 : t.height; }
        Tree measured() { height = 1 + Math.max(height(left), height(right)); return this; }
        Tree turnLeft() { Tree top = right; right = top.left; top.left = measured(); return top.measured(); }
        Tree turnRight() { Tree top = left; left = top.right; top.right = measured(); return top.measured(); }

        static Tree insert(Tree t, int key) {
            if (t == null) { t = new Tree(); t.key = key; return t; }
            if (key < t.key) t.left = insert(t.left, key); else t.right = insert(t.right, key);
            int lean = height(t.left) - height(t.right);
            return lean > 1 ? t.turnRight() : lean < -1 ? t.turnLeft() : t.measured();
        }
    }

    public static long balancedTree() {
        Tree root = null;
        for (int key : Numeric.INTS) root = Tree.insert(root, key);
        return root.key + root.height;
    }

    record Point(int x, int y) {}

    public static long gridSearch() {
        Map<Point, Integer> distance = new HashMap<>(Map.of(new Point(0, 0), 0));
        Deque<Point> open = new ArrayDeque<>(distance.keySet());
        while (!open.isEmpty()) {
            Point p = open.poll();
            for (Point q : List.of(new Point(p.x + 1, p.y), new Point(p.x - 1, p.y), new Point(p.x, p.y + 1), new Point(p.x, p.y - 1))) {
                if (((q.x | q.y) & ~127) == 0 && Numeric.BYTES[q.x * 128 + q.y] > -100 && distance.putIfAbsent(q, distance.get(p) + 1) == null) open.add(q);
            }
        }
        return distance.size();
    }

    public static long iterators() {
        List<Integer> numbers = new ArrayList<>();
        for (int i = 0; i < 1000; i++) numbers.add(i);
        List<Collection<Integer>> kinds = List.of(new LinkedList<>(numbers), new TreeSet<>(numbers), new HashSet<>(numbers), new ArrayDeque<>(numbers));
        long sum = 0;
        for (int round = 0; round < 200; round++) {
            for (int again = 0; again < 8; again++) for (int n : numbers) sum += n;
            for (Collection<Integer> kind : kinds) for (int n : kind) sum += n;
        }
        return sum;
    }

    record Person(String name, int age, double score) {}

    public static long comparators() {
        List<Person> people = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) people.add(new Person("p" + (Numeric.INTS[i] & 1023), Numeric.BYTES[i] & 63, Numeric.DOUBLES[i]));
        people.sort(Comparator.comparingInt(Person::age).thenComparing(Person::name).thenComparingDouble(Person::score));
        PriorityQueue<Person> best = new PriorityQueue<>(Comparator.comparing(Person::score).reversed());
        best.addAll(people);
        return people.get(777).hashCode() + best.poll().age;
    }

    public static long closures() {
        List<IntUnaryOperator> steps = List.of(x -> x + 3, x -> x * 5, x -> x ^ x >>> 7, x -> -x, Integer::reverse);
        IntUnaryOperator all = IntUnaryOperator.identity();
        for (int i = 0; i < 20; i++) all = all.andThen(steps.get(i * 7 % 5));
        long sum = 0;
        for (int i = 0; i < 50_000; i++) sum += all.applyAsInt(i);
        return sum;
    }

    enum Light { RED, GREEN, AMBER, OFF }

    public static long enums() {
        EnumMap<Light, int[]> seen = new EnumMap<>(Light.class);
        Light light = Light.RED;
        for (int i = 0; i < 500_000; i++) {
            light = switch (light) { case RED -> Light.GREEN; case GREEN -> Light.AMBER; case AMBER -> Light.values()[i & 3]; case OFF -> Light.RED; };
            seen.computeIfAbsent(light, unused -> new int[1])[0]++;
        }
        return seen.get(Light.OFF)[0];
    }

    public static long smallCopies() {
        long sum = 0;
        int[] board = new int[9];
        Object[] row = {"a", "b", "c", 1, 2};
        for (int i = 0; i < 300_000; i++) {
            board = board.clone();
            board[i % 9] += i;
            Object[] longer = Arrays.copyOf(row, 6);
            System.arraycopy(longer, 1, row, 0, 4);
            sum += Objects.hash(i, board[3], longer.length) + new ArrayList<>(Arrays.asList(longer)).size();
        }
        return sum;
    }

    public static long typeTests() {
        Object[] things = {"text", 1, 2.0, new ArrayList<>(), new HashMap<>(), new int[0], new StringBuilder(), Light.RED};
        long sum = 0;
        for (int i = 0; i < 2_000_000; i++) {
            Object o = things[i & 7];
            sum += o instanceof CharSequence s ? s.length() : o instanceof Number n ? n.intValue() : o instanceof Collection<?> c ? c.size()
                    : o instanceof Comparable ? 5 : o.getClass().isArray() ? 6 : 7;
        }
        return sum;
    }

    static int queens(int[] columns, int row) {
        if (row == columns.length) return 1;
        int found = 0;
        next:
        for (int column = 0; column < columns.length; column++) {
            for (int r = 0; r < row; r++) if (columns[r] == column || Math.abs(columns[r] - column) == row - r) continue next;
            columns[row] = column;
            found += queens(columns, row + 1);
        }
        return found;
    }

    public static long backtracking() { return queens(new int[9], 0); }

    static final class Particle {
        double x, y, dx = 1, dy = 0.7;
        void move(boolean walls) {
            x += dx; y += dy;
            if (walls && (x < 0 || x > 500)) dx = -dx;
            if (walls && (y < 0 || y > 300)) dy = -dy;
        }
    }

    public static long particles() {
        Particle[] all = new Particle[1000];
        Arrays.setAll(all, i -> new Particle());
        for (int step = 0; step < 3000; step++) for (Particle p : all) p.move(step % 8 != 0);
        return (long) all[5].x;
    }
}
