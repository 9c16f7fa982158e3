import static java.lang.StackWalker.Option.*;

import java.util.*;
import java.util.function.Supplier;

/** StackWalker: batches, nested walks, hidden and reflective frames, and frames that outlive their walk. */
public class StackWalking {
    static final StackWalker FULL = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

    static <T> T below(int depth, Supplier<T> work) {
        return depth == 0 ? work.get() : below(depth - 1, work);
    }

    static class Callee {
        static Class<?> caller() { return FULL.getCallerClass(); }

        static List<String> methods(StackWalker walker) {
            return walker.walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
        }
    }

    public static void main(String[] args) throws Exception {
        for (StackWalker.StackFrame f : below(1, () -> FULL.walk(frames -> frames.toList()))) {
            System.gc();
            System.out.println(f + " " + f.getByteCodeIndex() + " " + f.getDescriptor() + " " + f.getDeclaringClass() + " " + f.isNativeMethod());
        }
        for (int depth : new int[] {4, 5, 6, 37, 500}) System.out.println("" + below(depth, () -> FULL.walk(frames -> frames.count())));
        long deeper = below(60, () -> FULL.walk(outer -> outer.filter(f -> FULL.walk(inner -> inner.count()) > 60).count()));
        System.out.println(deeper);
        System.out.println(Callee.caller() + " " + Callee.class.getDeclaredMethod("caller").invoke(null));
        var methods = Callee.class.getDeclaredMethod("methods", StackWalker.class);
        System.out.println(methods.invoke(null, FULL) + " " + methods.invoke(null, StackWalker.getInstance(SHOW_REFLECT_FRAMES)));
        System.out.println(below(0, () -> Callee.methods(StackWalker.getInstance(SHOW_HIDDEN_FRAMES))));
        List<String> classes = StackWalker.getInstance(DROP_METHOD_INFO).walk(frames -> frames.map(f -> f.getClassName()).toList());
        System.out.println(classes);
    }
}
