// Each kind of class has the right superclass, however deep it lies.
import java.util.List;

public class Superclasses {
    public static void main(String[] args) {
        for (Class<?> c : List.of(Object.class, int.class, int[].class, String[][].class, List.class, Integer.class, Thread.State.class,
                java.nio.channels.ClosedByInterruptException.class, java.nio.charset.IllegalCharsetNameException.class, Deep.class)) {
            System.out.println(c.getSuperclass() + " " + c.getSuperclass());
        }
    }

    static class Shallow extends java.nio.channels.ClosedByInterruptException {}
    static class Deep extends Shallow {}
}
