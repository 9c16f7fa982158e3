import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.FutureTask;

/** File channels: vectors, mappings, transfers, locks and interruption. */
public class FileChannels {
    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static ByteBuffer text(String text) { return ByteBuffer.wrap(text.getBytes()); }

    public static void main(String[] args) throws Exception {
        Path path = Path.of("file"), other = Path.of("other");
        try (var file = FileChannel.open(path, CREATE, READ, WRITE); var copy = FileChannel.open(other, CREATE, READ, WRITE)) {
            show("gather", () -> file.write(new ByteBuffer[] {text("one "), text(""), text("two")}) + " " + file.write(text("!"), 9) + " " + file.size());
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(20)};
            show("scatter", () -> List.of(file.position(0).read(parts), file.read(parts), file.read(parts[1], 4), file.truncate(7).position()));
            file.force(false);

            MappedByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 4, 10_000);
            map.put("six".getBytes()).put(9_999, (byte) 1);
            show("mapped", () -> map.force().load().isLoaded() + " " + file.size());
            file.map(FileChannel.MapMode.PRIVATE, 0, 7).put("private".getBytes());
            show("transfer", () -> file.transferTo(0, 7, copy) + " " + copy.transferFrom(file.position(3), 7, 4) + " " + Files.readString(other));
            try (var appending = new FileOutputStream(other.toFile(), true)) {
                show("transfer to the end", () -> file.transferTo(0, 3, appending.getChannel()) + " " + Files.readString(other));
            }
            file.transferTo(0, 7, new FileOutputStream(FileDescriptor.out).getChannel());
            System.out.println();

            try (FileLock lock = file.lock(0, 5, false)) {
                show("locks", () -> lock.isValid() + " " + file.tryLock(5, 5, true).isShared());
                show("overlap", file::tryLock);
            }
        }
        try (var file = AsynchronousFileChannel.open(path, READ, WRITE)) {
            show("asynchronous", () -> file.write(text("ten"), 20).get() + " " + file.read(ByteBuffer.allocate(5), 10_001).get() + " " + file.lock().get().isValid());
        }

        // A write to a blocking pipe returns only when all of it has gone.
        Pipe pipe = Pipe.open();
        var reader = new FutureTask<>(() -> Channels.newInputStream(pipe.source()).readAllBytes().length);
        new Thread(reader).start();
        show("pipe", () -> pipe.sink().write(ByteBuffer.allocate(500_000)));
        pipe.sink().close();
        show("received", reader::get);

        new ProcessBuilder("mkfifo", "fifo").start().waitFor();
        var fifo = FileChannel.open(Path.of("fifo"), READ, WRITE);
        Thread blocked = new Thread(() -> show("interrupted", () -> fifo.read(ByteBuffer.allocate(1))));
        blocked.start();
        Thread.sleep(100);
        blocked.interrupt();
        blocked.join();
    }
}
