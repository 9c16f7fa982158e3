import java.io.*;
import java.nio.file.*;
import java.util.*;

/** java.io's streams and File, and the exceptions that they throw. */
public class FileStreams {
    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        File file = new File("data"), folder = new File("folder");
        show("create", () -> List.of(file.createNewFile(), file.createNewFile(), folder.mkdir(), folder.mkdir()));
        show("create in nothing", () -> new File("missing/data").createNewFile());
        show("open missing", () -> new FileInputStream("missing"));
        show("read a folder", () -> new FileInputStream(folder));
        show("write a folder", () -> new FileOutputStream(folder));
        show("open below a file", () -> new RandomAccessFile("data/x", "rw"));

        byte[] big = new byte[3_000_001], back = new byte[big.length + 10];
        new Random(1).nextBytes(big);
        try (var out = new FileOutputStream(file)) {
            out.write(big);
            out.getFD().sync();
        }
        try (var out = new FileOutputStream(file, true)) {
            out.write(300);
        }
        var in = new FileInputStream(file);
        show("one large read", () -> in.read(back, 1, big.length) + " " + Arrays.equals(big, 0, big.length, back, 1, big.length + 1));
        show("last byte", () -> List.of(in.available(), in.read(), in.read(), in.read(back), in.read(back, 0, 0)));
        show("skip", () -> List.of(in.skip(10), in.available(), in.skip(-20), in.available()));
        show("skip too far", () -> in.skip(-10_000_000));
        show("bad range", () -> in.read(back, back.length, 1));
        in.close();
        show("closed", in::read);
        show("full disk", () -> {
            try (var out = new FileOutputStream("/dev/full")) {
                out.write(1);
            }
            return null;
        });

        try (var random = new RandomAccessFile(file, "rwd")) {
            random.seek(100);
            random.setLength(40);
            random.writeLong(-2);
            random.seek(40);
            show("random access", () -> List.of(random.readLong(), random.getFilePointer(), random.length(), random.read()));
        }
        show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified() + " " + new File("missing").lastModified());
        file.setExecutable(true, false);
        file.setReadable(false, false);
        file.setReadable(true);
        file.setReadOnly();
        show("permissions", () -> new TreeSet<>(Files.getPosixFilePermissions(file.toPath())) + " " + file.canExecute());

        Files.createSymbolicLink(Path.of("link"), Path.of("folder"));
        Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        String here = new File("").getCanonicalPath();
        for (String name : List.of("link/new/../other/.", "link/../data", "missing/../link/x", "data/x", "loop", "loop/x")) {
            show("canonical " + name, () -> new File(name).getCanonicalPath().replace(here, ""));
        }
        for (int i = 0; i < 700; i++) {
            new File(folder, "entry-with-a-long-name-" + i).createNewFile();
        }
        show("list", () -> new TreeSet<>(List.of(folder.list())).size() + " " + file.list());
        show("rename and delete", () -> List.of(file.renameTo(new File("moved")), file.exists(), folder.delete(), new File("moved").delete()));
        show("space", () -> List.of(folder.getTotalSpace() >= folder.getUsableSpace(), folder.getFreeSpace() > 0, file.getTotalSpace()));
        show("console", () -> System.console());
    }
}
