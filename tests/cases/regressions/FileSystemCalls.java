import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.*;

import com.sun.nio.file.ExtendedCopyOption;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

/** The default file system of java.nio.file. */
public class FileSystemCalls {
    interface Step { Object run() throws Exception; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of("a/b")), file = Files.writeString(folder.resolve("file"), "text".repeat(50_000));
        Path link = Files.createSymbolicLink(Path.of("link"), folder), loop = Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        show("missing", () -> Files.size(Path.of("missing")));
        show("exists", () -> Files.createFile(file));
        show("not empty", () -> { Files.delete(folder); return null; });
        show("not a folder", () -> Files.list(file));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("below a file", () -> file.resolve("x").toRealPath());
        show("loop", () -> loop.toRealPath());
        show("long name", () -> Files.createFile(Path.of("n".repeat(300))));
        show("real path", () -> Path.of("").toRealPath().relativize(link.resolve("../b/file").toRealPath()));
        show("hard link", () -> Files.getAttribute(Files.createLink(Path.of("hard"), file), "unix:nlink") + " " + Files.isSameFile(Path.of("hard"), file));

        for (String time : List.of("2001-02-03T04:05:06.123456789Z", "1969-12-31T23:59:58Z")) {
            show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.from(Instant.parse(time)))));
        }
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5000), null, null);
        show("link time", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r----x"));
        show("attributes", () -> new TreeMap<>(Files.readAttributes(file, "unix:mode,size,owner,group,isRegularFile")));
        var names = FileSystems.getDefault().getUserPrincipalLookupService();
        show("owner", () -> names.lookupPrincipalByName("root") + " " + names.lookupPrincipalByGroupName("root"));
        show("no owner", () -> names.lookupPrincipalByName("no such user"));
        show("extended attributes", () -> {
            var view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
            view.write("colour", ByteBuffer.wrap("red".getBytes()));
            view.write("gone", ByteBuffer.allocate(0));
            view.delete("gone");
            return view.list() + new String((byte[]) Files.getAttribute(file, "user:colour"));
        });
        Path copy = Files.copy(file, Path.of("copy"), StandardCopyOption.COPY_ATTRIBUTES, ExtendedCopyOption.INTERRUPTIBLE);
        show("copy", () -> Files.mismatch(file, copy) + " " + Files.readAttributes(copy, "unix:mode") + Files.getLastModifiedTime(copy));
        show("copy from proc", () -> Files.size(Files.copy(Path.of("/proc/version"), Path.of("version"))) > 0);
        show("store", () -> Files.getFileStore(Path.of("/proc")).type() + " " + (Files.getFileStore(file).getTotalSpace() > 0));

        try (var secure = (SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of("a")); var inner = secure.newDirectoryStream(Path.of("b"))) {
            inner.move(Path.of("file"), secure, Path.of("moved"));
            secure.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class).setTimes(FileTime.fromMillis(7000), null, null);
            show("relative calls", () -> secure.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class).readAttributes().lastModifiedTime());
            secure.deleteFile(Path.of("moved"));
        }
        try (var walk = Files.walk(Path.of("a"))) {
            show("walk", () -> walk.sorted().toList());
        }

        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            WatchKey key = folder.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
            Files.delete(Files.createFile(folder.resolve("seen")));
            for (int seen = 0; seen < 2; key.reset()) {
                for (WatchEvent<?> event : watcher.take().pollEvents()) {
                    System.out.println(event.kind() + " " + event.context());
                    seen++;
                }
            }
            key.cancel();
        }
    }
}
