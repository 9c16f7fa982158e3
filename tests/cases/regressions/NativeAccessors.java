// java: -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;

/** The reflective calls that the VM makes itself, as it does before method handles are ready. */
public class NativeAccessors {
    interface Greeter { default String greet(double d) { return "default " + d; } }

    static class Loud implements Greeter {
        Loud(long n) {
            if (n < 0) throw new IllegalStateException("negative");
        }

        public String greet(double d) { return "loud " + d; }
    }

    abstract static class Vague {}

    static char next(char c) { return (char) (c + 1); }

    interface Step { Object run() throws Exception; }

    static void show(Step step) {
        try {
            System.out.println(step.run());
        } catch (Exception e) {
            System.out.println(e + " / " + e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        Method greet = Greeter.class.getMethod("greet", double.class);
        Constructor<Loud> loud = Loud.class.getDeclaredConstructor(long.class);
        show(() -> greet.invoke(loud.newInstance((byte) 1), 'a'));
        show(() -> greet.invoke(new Greeter() {}, 1.5f));
        show(() -> greet.invoke("text", 1));
        show(() -> greet.invoke(new Loud(0)));
        show(() -> greet.invoke(new Loud(0), "text"));
        show(() -> greet.invoke(new Loud(0), (Object) null));
        show(() -> loud.newInstance(-1));
        show(() -> loud.newInstance(1.0));
        show(() -> Vague.class.getDeclaredConstructor().newInstance());
        show(() -> NativeAccessors.class.getDeclaredMethod("next", char.class).invoke(null, 'y'));
        show(() -> MethodHandles.class.getMethod("lookup").invoke(null));
    }
}
