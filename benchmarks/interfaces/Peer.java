import com.google.gson.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.sql.*;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.joda.time.format.DateTimeFormat;
import org.tukaani.xz.*;

/** The jobs of jobs.go, in Java. It prints a job's checksum, and its nanoseconds in the best round. */
public class Peer {
    static final int TABLE_ROWS = 10_000, ROUNDS = 15;
    static int id, sink;

    public static void main(String[] args) throws Exception {
        String[] name = args[0].split(", ");
        var work = name[0].equals("jdbc") ? onTable(name[1], name[2]) : switch (args[0]) {
            case "Go API, Gson, 3 records" -> reformat(3);
            case "Go API, Gson, 10,000 records" -> reformat(10_000);
            case "Go API, XZ, 1 kB of streams" -> compress(10);
            case "Go API, XZ, 1 MB of streams" -> compress(10_000);
            case "Go API, a Joda-Time date in three calls" -> dates();
            default -> throw new IllegalArgumentException(args[0]);
        };
        long checksum = work.call(), duration = Long.parseLong(args[1]), shortest = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime(), count = 0;
            for (long batch = 1; System.nanoTime() - start < duration / ROUNDS; batch = count / 8 + 1) {
                for (int i = 0; i < batch; i++) sink += work.call();
                count += batch;
            }
            shortest = Math.min(shortest, (System.nanoTime() - start) / count);
        }
        System.out.println(checksum + " " + shortest);
    }

    static String document(int records) {
        var parts = new StringJoiner(",", "[", "]");
        for (int i = 0; i < records; i++) {
            parts.add("{\"id\":" + i + ",\"name\":\"café " + i * 7919 % 1000 + "\",\"tags\":[\"hot\",\"" + i % 13
                + " €\"],\"note\":\"a drink of the house\",\"sold\":true}");
        }
        return parts.toString();
    }

    static Callable<Integer> reformat(int records) {
        String text = document(records);
        var gson = new GsonBuilder().setPrettyPrinting().create();
        return () -> {
            String pretty = gson.toJson(JsonParser.parseString(text));
            int lines = 0;
            for (int at = 0; (at = pretty.indexOf('\n', at) + 1) > 0; ) lines++;
            return lines;
        };
    }

    static Callable<Integer> compress(int records) throws IOException {
        byte[] data = document(records).getBytes(StandardCharsets.UTF_8);
        var options = new LZMA2Options(0);
        return () -> {
            var packed = new ByteArrayOutputStream();
            try (var out = new XZOutputStream(packed, options)) {
                out.write(data);
            }
            return packed.size() + new XZInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes().length;
        };
    }

    static Callable<Integer> dates() {
        var format = DateTimeFormat.forPattern("yyyy-MM-dd HH:mm").withZoneUTC();
        return () -> format.print(format.parseDateTime("2024-01-31 08:15").plusMonths(13)).length();
    }

    static Callable<Integer> onTable(String database, String job) throws SQLException {
        var db = DriverManager.getConnection(database.equals("Derby") ? "jdbc:derby:memory:shop;create=true" : "jdbc:hsqldb:mem:shop");
        db.createStatement().execute("create table item(id int primary key, name varchar(40), price double)");
        var insert = db.prepareStatement("insert into item values (?, ?, ?)");
        for (int i = 0; i < TABLE_ROWS; i++) {
            insert.setLong(1, i);
            insert.setString(2, "item " + i % 100);
            insert.setDouble(3, i / 4.0);
            insert.execute();
        }
        return switch (job) {
            case "look-up", "look-up with a context" -> lookUp(db.prepareStatement("select name, price from item where id = ?"));
            case "update" -> update(db.prepareStatement("update item set price = ? where id = ?"));
            case "scan of 10,000 rows" -> scan(db.prepareStatement("select id, name, price from item"));
            case "report on 10,000 rows" -> scan(db.prepareStatement("select count(*), name, sum(price) from item group by name"));
            default -> throw new IllegalArgumentException(job);
        };
    }

    static Callable<Integer> lookUp(PreparedStatement statement) {
        return () -> {
            statement.setLong(1, id = (id + 7919) % TABLE_ROWS);
            try (var rows = statement.executeQuery()) {
                rows.next();
                return rows.getString(1).length() + (int) rows.getDouble(2);
            }
        };
    }

    static Callable<Integer> update(PreparedStatement statement) {
        return () -> {
            statement.setDouble(1, 2.5);
            statement.setLong(2, id = (id + 7919) % TABLE_ROWS);
            return statement.executeUpdate();
        };
    }

    static Callable<Integer> scan(PreparedStatement statement) {
        return () -> {
            int sum = 0;
            try (var rows = statement.executeQuery()) {
                while (rows.next()) sum += (int) rows.getLong(1) + rows.getString(2).length() + (int) rows.getDouble(3);
            }
            return sum;
        };
    }
}
