import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.instrument.*;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.function.IntUnaryOperator;

/** Changes classes of the JDK: hot ones, intrinsics, and ones that the VM itself relies on. */
class Library {
    static byte[] withHook(byte[] file, String method) {
        ClassFile format = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
        return format.transformClass(format.parse(file), ClassTransform.transformingMethodBodies(
            m -> (m.methodName().stringValue() + m.methodType().stringValue()).startsWith(method), new CodeTransform() {
                public void atStart(CodeBuilder code) { code.invokestatic(ClassDesc.of("Hook"), "hit", ConstantDescs.MTD_void); }
                public void accept(CodeBuilder code, CodeElement element) { code.with(element); }
            }));
    }

    static int count(IntUnaryOperator work, int times) {
        Hook.calls = 0;
        Hook.watched = Thread.currentThread();
        for (int i = 0; i < times; i++) {
            work.applyAsInt(i);
        }
        Hook.watched = null;
        return Hook.calls;
    }

    static void change(Instrumentation agent, Class<?> c, String method, int warm, IntUnaryOperator work) throws Exception {
        byte[] changed;
        try (var in = Object.class.getResourceAsStream("/" + c.getName().replace('.', '/') + ".class")) {
            changed = withHook(in.readAllBytes(), method);
        }
        ClassFileTransformer transformer = new ClassFileTransformer() {
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
                return redefined == c ? changed : null;
            }
        };
        int before = count(work, warm);
        agent.addTransformer(transformer, true);
        agent.retransformClasses(c);
        int during = count(work, Math.max(warm, 10));
        agent.removeTransformer(transformer);
        agent.retransformClasses(c);
        System.out.println(c.getName() + "." + method + ": " + before + " " + during + " " + count(work, 10));
    }

    static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static void run(Instrumentation agent) throws Exception {
        List<String> list = new ArrayList<>(List.of("a"));
        Method caller = Library.class.getDeclaredMethod("caller");
        caller.invoke(null);
        change(agent, ArrayList.class, "size()", 300_000, i -> list.size());
        change(agent, String.class, "isBlank", 300_000, i -> list.get(0).isBlank() ? 1 : 0);
        // HotSpot's own compilers ignore new bodies of intrinsics, so these stay cold.
        change(agent, Math.class, "max(II)", 3, i -> Math.max(i, 3));
        change(agent, Object.class, "<init>", 3, i -> new int[] {i, new StringBuilder().length()}[0] + new Object().hashCode());
        change(agent, Throwable.class, "fillInStackTrace()", 3, i -> {
            if (!new Error().getStackTrace()[0].getClassName().equals("Library")) {
                System.out.println("the trace starts in the wrong frame");
            }
            return 0;
        });
        change(agent, Method.class, "invoke(Ljava/lang/Object;[Ljava/lang/Object;)", 3, i -> {
            try {
                if (caller.invoke(null) != Library.class) {
                    System.out.println("the caller is wrong");
                }
                return 0;
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
        prefixes(agent);
    }

    /** Wraps a native method of a library class as it loads. */
    static void prefixes(Instrumentation agent) throws Exception {
        ClassFile format = ClassFile.of();
        ClassModel model;
        try (var in = Object.class.getResourceAsStream("/java/util/zip/Adler32.class")) {
            model = format.parse(in.readAllBytes());
        }
        byte[] wrapped = format.transformClass(model, (builder, element) -> {
            if (element instanceof MethodModel m && m.methodName().equalsString("update") && m.methodType().equalsString("(II)I")) {
                builder.withMethod("$2$$1$update", m.methodTypeSymbol(), m.flags().flagsMask(), none -> {});
                for (String name : List.of("update", "$1$update")) {
                    builder.withMethodBody(name, m.methodTypeSymbol(), ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC, code -> code
                        .invokestatic(ClassDesc.of("Hook"), "hit", ConstantDescs.MTD_void).iload(0).iload(1)
                        .invokestatic(model.thisClass().asSymbol(), (name.equals("update") ? "$1$" : "$2$") + name, m.methodTypeSymbol()).ireturn());
                }
            } else {
                builder.with(element);
            }
        });
        for (String prefix : List.of("$1$", "$unused$", "$2$")) {
            ClassFileTransformer transformer = new ClassFileTransformer() {
                public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file) {
                    return "java/util/zip/Adler32".equals(name) ? wrapped : null;
                }
            };
            agent.addTransformer(transformer);
            agent.setNativeMethodPrefix(transformer, prefix);
        }
        java.util.zip.Checksum sum = new java.util.zip.Adler32();
        System.out.println("wrapped native: " + count(i -> { sum.update(i); return 0; }, 5) + " " + sum.getValue());
    }
}
