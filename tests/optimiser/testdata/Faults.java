import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

public class Faults {
    static int progress;

    // The loads are in line, and yet one from a file that has been cut short throws in the right place.
    // hottest lacks: Call
    static long sum(ByteBuffer buffer) {
        long total = 0;
        for (progress = 0; progress < buffer.limit(); progress += 8) total += buffer.getLong(progress);
        return total;
    }

    public static void main(String[] args) throws Exception {
        Path path = Files.createTempFile("mapped", null);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 17).putLong(8, 5);
            for (int round = 0; round < 20; round++) System.out.println(sum(buffer));
            file.truncate(1 << 16);
            System.out.println(sum(buffer));
        } catch (InternalError e) {
            System.out.println(e.getMessage() + " at " + progress);
        }
    }
}
