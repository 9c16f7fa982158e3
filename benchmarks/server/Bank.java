import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Accounts in an H2 file database. It keeps only the latest payments, so its size is steady. */
class Bank {
    static final int ACCOUNTS = 10_000, OPENING_BALANCE = 1_000, KEPT_PAYMENTS = 20_000, CONNECTIONS = 8;

    private final BlockingQueue<Connection> pool = new ArrayBlockingQueue<>(CONNECTIONS);
    private final AtomicLong serial = new AtomicLong(KEPT_PAYMENTS);

    interface Work {
        String run(Connection connection) throws SQLException;
    }

    Bank(Path file) throws SQLException, InterruptedException {
        for (int i = 0; i < CONNECTIONS; i++) {
            Connection connection = java.sql.DriverManager.getConnection("jdbc:h2:" + file + ";LOCK_TIMEOUT=10000;RETENTION_TIME=1000");
            connection.setAutoCommit(false);
            pool.add(connection);
        }
        transaction(connection -> {
            try (Statement s = connection.createStatement()) {
                s.execute("create table account(id int primary key, name varchar, balance bigint)");
                s.execute("create table payment(id bigint primary key, payer int, payee int, amount int)");
                s.execute("create index on payment(payer)");
                update(connection, "insert into account select x - 1, 'customer ' || x, ? from system_range(1, ?)", OPENING_BALANCE, ACCOUNTS);
                update(connection, "insert into payment select x - 1, mod(x, ?), 0, 0 from system_range(1, ?)", ACCOUNTS, KEPT_PAYMENTS);
            }
            return "";
        });
    }

    private String transaction(Work work) throws SQLException, InterruptedException {
        Connection connection = pool.take();
        try {
            String result = work.run(connection);
            connection.commit();
            return result;
        } catch (SQLException e) {
            connection.rollback();
            throw e;
        } finally {
            pool.add(connection);
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, long... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) statement.setLong(i + 1, values[i]);
        return statement;
    }

    private static void update(Connection connection, String sql, long... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            statement.executeUpdate();
        }
    }

    private static String rows(Connection connection, String sql, long... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values); ResultSet rows = statement.executeQuery()) {
            StringBuilder text = new StringBuilder();
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int i = 1; i <= columns; i++) text.append(rows.getString(i)).append(i < columns ? '\t' : '\n');
            }
            return text.toString();
        }
    }

    String statement(int account) throws SQLException, InterruptedException {
        return transaction(connection -> rows(connection, "select name, balance from account where id = ?", account)
            + rows(connection, "select p.id, a.name, p.amount from payment p join account a on a.id = p.payee where p.payer = ? order by p.id desc", account));
    }

    String pay(int payer, int payee, int amount) throws SQLException, InterruptedException {
        return transaction(connection -> {
            // Rows are locked in the order of their keys, so that payments cannot deadlock.
            int toFirst = payer < payee ? -amount : amount;
            update(connection, "update account set balance = balance + ? where id = ?", toFirst, Math.min(payer, payee));
            update(connection, "update account set balance = balance - ? where id = ?", toFirst, Math.max(payer, payee));
            long id = serial.getAndIncrement();
            update(connection, "insert into payment values (?, ?, ?, ?)", id, payer, payee, amount);
            update(connection, "delete from payment where id = ?", id - KEPT_PAYMENTS);
            return "payment " + id + "\n";
        });
    }

    /** Fails if money or payments have been lost or made. */
    String audit() throws SQLException, InterruptedException {
        String found = transaction(connection -> rows(connection, "select sum(balance), (select count(*) from payment) from account"));
        if (!found.equals(ACCOUNTS * OPENING_BALANCE + "\t" + KEPT_PAYMENTS + "\n")) throw new IllegalStateException("the books say " + found);
        return "the books balance after " + (serial.get() - KEPT_PAYMENTS) + " payments\n";
    }
}
