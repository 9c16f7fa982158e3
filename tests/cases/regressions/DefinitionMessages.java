// Refused definitions and look-ups name the loader, its parent and the class as HotSpot does.
// java: --add-opens java.base/java.lang=ALL-UNNAMED
import module java.base;

public class DefinitionMessages {
    static class Definer extends ClassLoader {
        Definer(String name, ClassLoader parent) { super(name, parent); }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
    }

    static void show(Callable<Object> probe) {
        try {
            System.out.println(probe.call());
        } catch (Throwable e) {
            System.out.println(String.valueOf(e.getCause() == null ? e : e.getCause()).replaceAll("@\\p{XDigit}+", "@"));
        }
    }

    static byte[] empty(String name) { return ClassFile.of().build(ClassDesc.of(name), c -> {}); }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        for (Definer loader : List.of(new Definer(null, null), new Definer("named", app), new Definer(null, new Definer("outer", app)))) {
            show(() -> loader.define(null, empty("java.util.Intruder")));
            show(() -> loader.define("p.Twice", empty("p.Twice")));
            show(() -> loader.define("p.Twice", empty("p.Twice")));
        }
        show(() -> MethodHandles.lookup().defineClass(empty("DefinitionMessages")));
        show(() -> new Definer(null, null).define("p.𝒳", empty("p.𝒴")));
        show(() -> Class.forName(""));
        show(() -> Class.forName("", false, null));
    }
}
