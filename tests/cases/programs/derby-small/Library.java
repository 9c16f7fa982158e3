import java.sql.*;
import java.util.Random;

/** Fills a lending library's database in transactions, changes it, and prints reports. */
public class Library {
    public static void main(String[] args) throws SQLException {
        int loans = Integer.parseInt(args[1]), books = loans / 5;
        Random random = new Random(7);
        try (Connection db = DriverManager.getConnection(args[0]); Statement sql = db.createStatement()) {
            db.setAutoCommit(false);
            sql.execute("create table book (id int primary key, title varchar(80), shelf int, price decimal(8,2))");
            sql.execute("create table loan (id int primary key, book int references book(id), reader int, days_out int)");
            sql.execute("create index by_reader on loan(reader)");
            try (PreparedStatement book = db.prepareStatement("insert into book values (?, ?, ?, ?)");
                 PreparedStatement loan = db.prepareStatement("insert into loan values (?, ?, ?, ?)")) {
                for (int id = 0; id < books; id++) run(book, id, "Volume " + random.nextInt(9999), id % 25, random.nextInt(80));
                for (int id = 0; id < loans; id++) {
                    run(loan, id, random.nextInt(books), random.nextInt(300), random.nextInt(60));
                    if (id % 1000 == 0) db.commit();
                }
            }
            db.commit();
            System.out.println(sql.executeUpdate("delete from loan where days_out > 30") + " deleted, then restored");
            db.rollback();
            System.out.println(sql.executeUpdate("update book set price = price * 2 where id in (select book from loan where days_out > 55)") + " repriced");
            print(sql, "select shelf, count(*), sum(price), max(title) from book join loan on loan.book = book.id group by shelf order by shelf");
            print(sql, "select reader, count(distinct book), sum(days_out) from loan group by reader having max(days_out) > 58 order by 3 desc, 1");
            print(sql, "select count(*) from book where title like '%7%' and not exists (select 1 from loan where loan.book = book.id)");
            db.commit();
        }
    }

    static void run(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        statement.executeUpdate();
    }

    static void print(Statement sql, String query) throws SQLException {
        try (ResultSet rows = sql.executeQuery(query)) {
            for (int columns = rows.getMetaData().getColumnCount(); rows.next(); )
                for (int i = 1; i <= columns; i++) System.out.print(rows.getString(i) + (i < columns ? "\t" : "\n"));
        }
    }
}
