import java.util.*;

/** Prints what the module options decide. */
public class Modules {
    public static void main(String[] args) {
        var names = new TreeSet<String>();
        for (Module m : ModuleLayer.boot().modules()) names.add(m.getName());
        Module base = Object.class.getModule(), own = Modules.class.getModule();
        System.out.println(names);
        System.out.println(base.isOpen("java.lang", own) + " " + base.isExported("jdk.internal.misc", own) + " " + own.isNativeAccessEnabled());
        System.out.println(ClassLoader.getPlatformClassLoader().getResource("Modules.class") != null);
    }
}
