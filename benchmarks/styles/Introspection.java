// What frameworks ask about classes and stacks.
import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Introspection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Column { String value(); }

    public static class Bean implements Cloneable {
        @Column("id") long id = 7;
        @Column("name") String name = "bean";

        public String name(int repeats) { return name; }

        Bean copy() throws CloneNotSupportedException { return (Bean) clone(); }
    }

    static long below(int depth, LongSupplier work) { return depth == 0 ? work.getAsLong() : below(depth - 1, work); }

    static long repeatedly(int count, LongSupplier work) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += below(30, work);
        return sum;
    }

    public static long callerLookups() {
        var walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        return repeatedly(1000, () -> walker.getCallerClass().getName().length()
                + walker.walk(frames -> frames.skip(3).findFirst()).orElseThrow().getMethodName().length());
    }

    public static long stackWalks() {
        return repeatedly(200, () -> StackWalker.getInstance().walk(frames -> frames.filter(f -> f.getMethodName().equals("below") && f.getLineNumber() > 0).count()));
    }

    public static long printedTraces() {
        return repeatedly(200, () -> {
            var text = new StringWriter();
            new Exception().printStackTrace(new PrintWriter(text));
            return text.toString().indexOf("below");
        });
    }

    public static long stackElements() { return repeatedly(300, () -> Thread.currentThread().getStackTrace()[3].getLineNumber()); }

    public static long threadDumps() {
        return repeatedly(20, () -> Math.min(1, Thread.getAllStackTraces().size() * ManagementFactory.getThreadMXBean().dumpAllThreads(true, true).length));
    }

    public static long classesByName() throws Exception {
        long sum = 0;
        for (int i = 0; i < 2000; i++) sum += Class.forName(i % 2 == 0 ? "java.util.HashMap" : "Introspection$Bean").getModifiers();
        return sum;
    }

    public static long missingClasses() {
        long missing = 0;
        for (int i = 0; i < 200; i++) {
            try { Class.forName("org.example.Absent" + i); } catch (ClassNotFoundException e) { missing++; }
        }
        return missing;
    }

    public static long classRelations() {
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            for (Class<?> c : List.of(Bean.class, Map.Entry.class, ArrayList.class)) {
                sum += (c.getEnclosingClass() == null ? 0 : 1) + c.getInterfaces().length + (c.isRecord() ? 1 : 0) + (c.isSealed() ? 1 : 0)
                        + (c.isAnonymousClass() ? 1 : 0) + c.getNestHost().getModifiers() + (c.isHidden() ? 1 : 0) + c.getDeclaredClasses().length;
            }
        }
        return sum;
    }

    public static long members() throws Exception {
        long sum = 0;
        Bean bean = new Bean();
        for (int i = 0; i < 2000; i++) {
            for (Field field : Bean.class.getDeclaredFields()) {
                field.setAccessible(true);
                sum += field.getAnnotation(Column.class).value().length() + field.get(bean).hashCode();
            }
            sum += Bean.class.getMethod("name", int.class).invoke(bean, i).hashCode() + Bean.class.getMethods().length;
        }
        return sum;
    }

    public static long reflectedArrays() {
        Object[] arrays = {new int[100], new String[100], new double[100]};
        long nulls = 0;
        for (int i = 0; i < 30_000; i++) {
            Object value = Array.get(arrays[i % 3], i % 100);
            Array.set(arrays[i % 3], (i + 1) % 100, value);
            if (value == null) nulls++;
        }
        return nulls;
    }

    public static long handleLookups() throws Throwable {
        long sum = 0;
        for (int i = 0; i < 1000; i++) {
            MethodHandle name = MethodHandles.lookup().findVirtual(Bean.class, "name", MethodType.methodType(String.class, int.class));
            sum += name.bindTo(new Bean()).invoke(i).hashCode() + (long) MethodHandles.lookup().findVarHandle(Bean.class, "id", long.class).get(new Bean());
        }
        return sum;
    }

    public static long spunLambdas() throws Throwable {
        long sum = 0;
        MethodType shape = MethodType.methodType(int.class, int.class);
        for (int i = 0; i < 50; i++) {
            var site = LambdaMetafactory.metafactory(MethodHandles.lookup(), "applyAsInt", MethodType.methodType(IntUnaryOperator.class),
                    shape, MethodHandles.lookup().findStatic(Math.class, "abs", shape), shape);
            sum += ((IntUnaryOperator) site.getTarget().invokeExact()).applyAsInt(-i);
        }
        return sum;
    }

    public static long relinkedSites() throws Throwable {
        var site = new MutableCallSite(MethodType.methodType(int.class));
        MethodHandle invoker = site.dynamicInvoker();
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            site.setTarget(MethodHandles.constant(int.class, i));
            sum += (int) invoker.invokeExact();
        }
        return sum;
    }

    public static long clones() throws Exception {
        Bean[] beans = new Bean[64];
        Arrays.fill(beans, new Bean());
        for (int i = 0; i < 200_000; i++) beans[i & 63] = beans[i + 1 & 63].copy();
        return beans[5].id;
    }
}
