import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What core reflection reads from a class file: members, nesting, records, annotations and arrays. */
public class ReflectedStructure {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD, ElementType.PARAMETER, ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
    @interface Tag {
        String value() default "plain";
        long size() default 1L << 40;
        double ratio() default 0.5;
        Class<?> type() default int[].class;
    }

    sealed interface Shape permits Point, Blank {}

    record Point<T>(@Tag("across") int x, List<@Tag T> rest) implements Shape {}

    enum Blank implements Shape { ONE }

    @Tag(size = 3)
    static class Holder<T extends Comparable<T>> implements Serializable {
        static final int FIRST = Integer.parseInt("1");
        @Tag protected volatile Map<String, @Tag("inner") T> second;
        public transient long third;

        Holder() {}

        @Tag("été")
        synchronized <E extends IOException> T @Tag("result") [] work(@Tag int a, String... rest) throws E, InterruptedException {
            class Local {}
            System.out.println(Local.class.getEnclosingMethod().getName() + " " + Local.class.getSimpleName() + " " + Local.class.getDeclaringClass());
            return null;
        }
    }

    interface Step { Object run() throws Exception; }

    static void show(Step step) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {step.run()}));
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static List<String> sorted(Object[] items) {
        return Arrays.stream(items).map(String::valueOf).sorted().toList();
    }

    public static void main(String[] args) throws Exception {
        for (Field f : Holder.class.getDeclaredFields()) show(() -> List.of(f.toGenericString(), f.getAnnotatedType().toString(), f.getAnnotations().length));
        Method work = Holder.class.getDeclaredMethod("work", int.class, String[].class);
        show(() -> List.of(work.toGenericString(), work.getAnnotation(Tag.class).value().length(), work.getAnnotatedReturnType().getType()));
        show(() -> work.getParameterAnnotations()[0].length + " " + work.getParameters()[1]);
        show(() -> work.invoke(new Holder<String>(), (short) 1, null));
        Tag tag = Holder.class.getAnnotation(Tag.class);
        show(() -> List.of(tag.size(), tag.ratio(), tag.type(), tag.value()));
        show(() -> ObjectStreamClass.lookup(Holder.class).getSerialVersionUID());
        for (RecordComponent c : Point.class.getRecordComponents()) show(() -> List.of(c, c.getGenericType(), c.getAccessor(), c.getAnnotations().length));
        show(() -> Point.class.getDeclaredConstructors()[0].getParameters());
        show(Shape.class::getPermittedSubclasses);
        show(() -> sorted(ReflectedStructure.class.getDeclaredClasses()));
        show(() -> sorted(Point.class.getNestMembers()));
        Runnable lambda = () -> {};
        for (Class<?> c : List.of(int.class, Holder[].class, Blank.class, new Object() {}.getClass())) {
            show(() -> List.of(c.accessFlags(), c.getDeclaredFields().length, c.getDeclaredConstructors().length, c.isAnonymousClass(), c.getNestHost()));
        }
        show(() -> lambda.getClass().getNestHost());

        show(() -> Array.getDouble(new char[] {'a'}, 0) + " " + Array.getFloat(new long[] {1L << 53}, 0) + " " + Array.getShort(new byte[] {-2}, 0));
        show(() -> Array.getShort(new char[1], 0));
        show(() -> Array.getInt(new Integer[1], 0));
        show(() -> Array.get(new int[1], 1));
        show(() -> Array.get("text", 0));
        show(() -> Array.get(new boolean[] {true}, 0));
        for (Object value : new Object[] {'c', 1.5, null, "text"}) {
            for (Object array : new Object[] {new long[1], new String[1]}) {
                show(() -> {
                    Array.set(array, 0, value);
                    return array;
                });
            }
        }
        show(() -> Array.newInstance(int[].class, 2, 1));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(int.class, 0, -3));
        show(() -> Array.newInstance(int.class, new int[0]));
        show(() -> Array.newInstance(int[].class, new int[255]));
    }
}
