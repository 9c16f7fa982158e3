import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A server's heap in miniature: a cache of long-lived accounts, which requests read, change
 * and replace while they make short-lived garbage. The argument is the live megabytes, and
 * the number of requests grows with it. It ends with a full collection.
 * compare.sh runs it and summarises the pauses.
 */
public class Main {
    static final int ACCOUNTS_PER_MEGABYTE = 3_200;
    static final int REQUESTS_PER_ACCOUNT = Integer.getInteger("requests", 24);
    static final int ORDERS = 2;
    static final int IN_FLIGHT = 4_096;

    record Order(long serial, long[] lines) {}

    record Account(String name, Order[] orders) {}

    static Order order(long serial) {
        return new Order(serial, new long[] {serial, serial * 3, serial * 5, serial * 7, serial * 11});
    }

    static Account account(int id, long serial) {
        Order[] orders = new Order[ORDERS];
        for (int i = 0; i < ORDERS; i++) orders[i] = order(serial + i);
        return new Account("customer-account-" + id, orders);
    }

    public static void main(String[] args) {
        int count = (args.length > 0 ? Integer.parseInt(args[0]) : 200) * ACCOUNTS_PER_MEGABYTE;
        Map<Integer, Account> cache = new HashMap<>();
        for (int id = 0; id < count; id++) cache.put(id, account(id, id));

        SplittableRandom random = new SplittableRandom(1);
        Object[] inFlight = new Object[IN_FLIGHT];
        long checksum = 0;
        for (long request = 0; request < (long) count * REQUESTS_PER_ACCOUNT; request++) {
            int id = random.nextInt(count);
            Account account = cache.get(id);
            List<Order> reply = new ArrayList<>();
            for (Order order : account.orders()) reply.add(order(order.serial() + request));
            inFlight[(int) (request % IN_FLIGHT)] = reply;
            checksum = checksum * 31 + reply.getLast().lines()[1] + account.name().length();

            int choice = random.nextInt(100);
            if (choice < 2) cache.put(id, account(id, request));
            else if (choice < 8) account.orders()[choice % ORDERS] = reply.getFirst();
        }
        System.gc();
        System.out.println("checksum " + checksum + " accounts " + cache.size());
    }
}
