// A C library knows native methods by the names that they had before an agent wrapped them.
// gc-stress: -Xcortado:gc-stress=2000
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.instrument.*;

class Wrapped {
    static native int $agent$found(int n);
    static native int $agent$registered(int n);
    static String text() { return "first"; }
    static int found(int n) { return $agent$found(n) + text().charAt(0); }
    static int registered(int n) { return $agent$registered(n) + text().charAt(0); }
}

public class Main {
    static Instrumentation agent;

    public static void premain(String arguments, Instrumentation instrumentation) {
        ClassFileTransformer transformer = new ClassFileTransformer() {};
        agent = instrumentation;
        agent.addTransformer(transformer);
        agent.setNativeMethodPrefix(transformer, "$agent$");
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("wrapped");
        System.out.println(Wrapped.found(1000) + " " + Wrapped.registered(1000));
        // Native methods stay bound when their class is redefined.
        String file = new String(Main.class.getResourceAsStream("Wrapped.class").readAllBytes(), ISO_8859_1);
        agent.redefineClasses(new ClassDefinition(Wrapped.class, file.replace("first", "other").getBytes(ISO_8859_1)));
        System.out.println(Wrapped.found(1000) + " " + Wrapped.registered(1000));
    }
}
