// An exception that the VM would raise is not made if its handler never reads it.
public class Unseen {
    // lacks: Service
    static int dropped(Object[] things, int n) {
        try {
            return ((String) things[n % 5]).length() / (n % 3);
        } catch (IndexOutOfBoundsException e) {
            return -1;
        } catch (ClassCastException | NullPointerException e) {
            return -2;
        } catch (Exception e) {
            return -3;
        }
    }

    // lacks: Service
    static int droppedByCaller(int[] table, int n) {
        int reached = 0;
        try {
            reached++;
            reached += table[n % 3];
            reached += first(table, n % 7);
        } catch (ArrayIndexOutOfBoundsException e) {
            return -reached;
        }
        return reached;
    }

    static int first(int[] table, int n) { return table[n]; }

    // has: Service
    static int read(int[] table, int n) {
        try {
            return table[n % 4];
        } catch (RuntimeException e) {
            return e.getMessage().hashCode() + e.getStackTrace()[0].getLineNumber();
        }
    }

    static int finished;

    static int finishing(int[] table, int n) {
        try {
            return table[n];
        } finally {
            finished++;
        }
    }

    static synchronized int locked(int[] table, int n) { return table[n]; }

    // has: Service
    static int throughOthers(int[] table, int n) {
        try {
            return n % 2 == 0 ? finishing(table, n % 5) : locked(table, n % 5);
        } catch (RuntimeException e) {
            return Thread.holdsLock(Unseen.class) ? -100 : -1;
        }
    }

    public static void main(String[] args) {
        Object[] things = {"text", null, 3, "more text"};
        int[] table = {5, 7};
        long total = 0;
        for (int i = 0; i < 60_000; i++) {
            total = total * 31 + dropped(things, i) + droppedByCaller(table, i) + read(table, i) + throughOthers(table, i);
        }
        System.out.println(total + " " + finished);
    }
}
