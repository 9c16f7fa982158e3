import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.security.auth.module.UnixSystem;
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.prefs.Preferences;

/** What a program learns from its environment and its machine. */
public class Main {
    static void environment() throws Exception {
        for (String name : List.of("user.language", "user.country", "user.script", "native.encoding", "sun.jnu.encoding", "stdout.encoding")) {
            System.out.print(System.getProperty(name) + " ");
        }
        File accented = new File("caf\u00e9");
        accented.createNewFile();
        System.out.println(TimeZone.getDefault().getID() + " " + Arrays.toString(new File(".").list((folder, name) -> name.startsWith("caf"))));
        accented.delete();
    }

    static void machine() throws Exception {
        for (String name : List.of("os.name", "os.arch", "os.version", "user.name", "user.home", "java.io.tmpdir", "sun.arch.data.model", "sun.cpu.endian", "sun.io.unicode.encoding")) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        UnixSystem user = new UnixSystem();
        System.out.println(List.of(user.getUsername(), user.getUid(), user.getGid(), Arrays.toString(user.getGroups())));

        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(List.of(system.getTotalMemorySize(), system.getTotalSwapSpaceSize(), system.getFreeMemorySize() > 0, system.getProcessCpuTime() > 0,
                system.getCommittedVirtualMemorySize() > 0, system.getOpenFileDescriptorCount() >= 3, system.getMaxFileDescriptorCount() > 100,
                system.getCpuLoad() >= 0, system.getProcessCpuLoad() >= 0));

        Preferences node = Preferences.userRoot().node("settings");
        node.putInt("runs", node.getInt("runs", 0) + 1);
        node.sync();
        System.out.println(node.get("runs", "none"));

        BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(1, 1, Color.ORANGE.darker().getRGB());
        System.out.println(new Color(image.getRGB(1, 1)) + " " + new Rectangle(5, 5).intersection(new Rectangle(2, 2, 9, 9)));
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            environment();
        } else {
            machine();
        }
    }
}
