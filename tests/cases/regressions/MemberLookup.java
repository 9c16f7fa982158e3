// java: -esa
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** How each kind of method handle lookup resolves, with the library's own assertions on. */
public class MemberLookup extends AbstractList<String> implements Named {
    static long counter = 7;
    final int fixed = Integer.parseInt("3");
    volatile String label = "first";

    public String get(int i) { return "item"; }

    public int size() { return 1; }

    public String toString() { return "own"; }

    interface Step { Object run() throws Throwable; }

    static void show(Step step) {
        try {
            System.out.println(step.run());
        } catch (Throwable e) {
            String text = e + " / " + e.getCause();
            System.out.println(text.replaceAll("@\\p{XDigit}+", ""));
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Class<?> own = MemberLookup.class;
        MemberLookup it = new MemberLookup();
        MethodType text = methodType(String.class);
        for (MethodHandle h : List.of(
                lookup.findVirtual(own, "name", text), lookup.findVirtual(Named.class, "name", text),
                lookup.findVirtual(Named.class, "toString", text), lookup.findVirtual(Named.class, "getClass", methodType(Class.class)),
                lookup.findSpecial(AbstractList.class, "toString", text, own), lookup.findSpecial(Named.class, "name", text, own),
                lookup.findVirtual(AbstractList.class, "size", methodType(int.class)), lookup.unreflect(List.class.getMethod("size")),
                lookup.findGetter(own, "label", String.class), lookup.unreflectGetter(own.getDeclaredField("fixed")))) {
            show(() -> lookup.revealDirect(h) + " gives " + h.invoke(it));
        }
        show(() -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[2])).length);
        show(() -> lookup.findStaticVarHandle(own, "counter", long.class).getAndAdd(5L) + " " + counter);
        show(() -> lookup.findVarHandle(own, "label", String.class).compareAndSet(it, "first", "second") + " " + it.label);
        show(() -> MethodHandles.publicLookup().findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("built"));
        show(() -> lookup.findVirtual(Named.class, "name", text).invoke((Object) "not named"));

        show(() -> lookup.findStatic(own, "size", methodType(int.class)));
        show(() -> lookup.findVirtual(own, "main", methodType(void.class, String[].class)));
        show(() -> lookup.findVirtual(own, "absent", text));
        show(() -> lookup.findVirtual(int.class, "toString", text));
        show(() -> lookup.findVirtual(own, "<init>", methodType(void.class)));
        show(() -> lookup.findConstructor(own, methodType(void.class, int.class)));
        show(() -> lookup.findConstructor(Math.class, methodType(void.class)));
        show(() -> lookup.findSpecial(AbstractList.class, "get", methodType(Object.class, int.class), own));
        show(() -> lookup.findGetter(own, "label", Object.class));
        show(() -> lookup.findGetter(String.class, "value", byte[].class));
        show(() -> lookup.findSetter(own, "fixed", int.class));
        show(() -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        show(() -> VarHandle.class.getMethod("get", Object[].class).invoke(MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]));

        MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle invoker = site.dynamicInvoker();
        show(invoker::invoke);
        site.setTarget(MethodHandles.constant(int.class, 2));
        show(invoker::invoke);
    }
}

interface Named {
    default String name() { return "default"; }
}
