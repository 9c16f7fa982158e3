// Each way in which loading, linking and resolution can fail, with the error's class, words and cause.
import module java.base;

import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

public class LinkageErrors {
    static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_Object);
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    /** Defines its own classes, and asks its parent for the rest. */
    static class Loader extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();
        Loader(String name, ClassLoader parent) { super(name, parent); }

        Loader with(String name, int flags, String parent, Consumer<ClassBuilder> rest) {
            files.put(name, build(name, flags, parent, rest));
            return this;
        }
        Loader with(String name, Consumer<ClassBuilder> rest) { return with(name, ACC_PUBLIC, "java.lang.Object", rest); }
        Loader with(String name) { return with(name, c -> {}); }
        Class<?> define(String name, byte[] b) { return defineClass(name, b, 0, b.length); }

        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> c = findLoadedClass(name);
            return c != null ? c : files.containsKey(name) ? define(name, files.get(name)) : super.loadClass(name, resolve);
        }
        Object run(String name) throws Throwable { return MethodHandles.publicLookup().findStatic(loadClass(name), "run", MethodType.methodType(Object.class)).invoke(); }
        Object run(Consumer<CodeBuilder> code) throws Throwable { return with("p.Main", c -> runs(c, code)).run("p.Main"); }
        Object init(String name) throws Throwable { return Class.forName(name, true, this); }
    }

    static ClassDesc d(String name) { return ClassDesc.of(name); }
    static Loader loader() { return new Loader("one", null); }

    static byte[] build(String name, int flags, String parent, Consumer<ClassBuilder> rest) {
        return ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(d(name), c -> {
            c.withFlags(flags).withSuperclass(d(parent));
            if ((flags & ACC_INTERFACE) == 0) c.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, b -> b.aload(0).invokespecial(d(parent), INIT_NAME, MTD_void).return_());
            rest.accept(c);
        });
    }
    static void runs(ClassBuilder c, Consumer<CodeBuilder> code) {
        c.withMethodBody("run", RUN, ACC_PUBLIC | ACC_STATIC, b -> { b.ldc("done"); code.accept(b); b.areturn(); });
    }
    static Consumer<ClassBuilder> method(String name, MethodTypeDesc type, int flags) {
        return c -> c.withMethod(name, type, flags, m -> { if ((flags & (ACC_ABSTRACT | ACC_NATIVE)) == 0) m.withCode(CodeBuilder::return_); });
    }
    static Consumer<ClassBuilder> implementing(String name) { return c -> c.withInterfaceSymbols(d(name)); }
    static Consumer<ClassBuilder> permitting(String name) { return c -> c.with(PermittedSubclassesAttribute.ofSymbols(d(name))); }
    static CodeBuilder make(CodeBuilder b, String name) { return b.new_(d(name)).dup().invokespecial(d(name), INIT_NAME, MTD_void); }

    interface Probe { Object get() throws Throwable; }

    static void t(String label, Probe probe) {
        String text;
        try { text = String.valueOf(probe.get()); } catch (Throwable e) {
            text = e.toString().replaceAll("(?s)\nException Details.*", "");
            if (e.getCause() != null) text += " <- " + (label.endsWith("again") ? e.getCause().getClass() : e.getCause().toString().lines().findFirst().get());
        }
        System.out.println(label + ": " + text.replaceAll("(@|/0x)(0x)?\\p{XDigit}+", ""));
    }
    static void twice(String label, Loader l, Consumer<CodeBuilder> code) {
        t(label, () -> l.run(code));
        t(label + " again", () -> l.run("p.Main"));
    }

    static void loading() {
        String object = "java.lang.Object";
        t("missing superclass", () -> loader().with("p.A", ACC_PUBLIC, "p.Gone", c -> {}).init("p.A"));
        t("missing both", () -> loader().with("p.A", ACC_PUBLIC, "p.Gone", implementing("p.Lost")).init("p.A"));
        t("own superclass", () -> loader().with("p.A", ACC_PUBLIC, "p.A", c -> {}).init("p.A"));
        t("circle of classes", () -> loader().with("p.A", ACC_PUBLIC, "p.B", c -> {}).with("p.B", ACC_PUBLIC, "p.A", c -> {}).init("p.A"));
        t("circle of interfaces", () -> loader().with("p.I", INTERFACE, object, implementing("p.J")).with("p.J", INTERFACE, object, implementing("p.I")).init("p.I"));
        t("extends interface", () -> loader().with("p.A", ACC_PUBLIC, "java.lang.Runnable", c -> {}).init("p.A"));
        t("implements class", () -> loader().with("p.A", implementing("java.lang.Number")).init("p.A"));
        t("implements own loader's class", () -> loader().with("p.B").with("p.A", implementing("p.B")).init("p.A"));
        t("extends final", () -> loader().with("p.A", ACC_PUBLIC, "java.lang.String", c -> {}).init("p.A"));
        t("overrides final", () -> loader().with("p.A", method("notify", MTD_void, ACC_PUBLIC)).init("p.A"));
        t("interface overrides final", () -> loader().with("p.I", INTERFACE, object, method("notify", MTD_void, ACC_PUBLIC | ACC_ABSTRACT)).init("p.I"));
        t("hidden superclass", () -> loader().with("q.B", 0, object, c -> {}).with("p.A", ACC_PUBLIC, "q.B", c -> {}).init("p.A"));
        t("hidden abstract superclass", () -> loader().with("p.A", ACC_PUBLIC, "java.lang.AbstractStringBuilder", c -> {}).init("p.A"));
        t("hidden interface", () -> loader().with("q.I", INTERFACE & ~ACC_PUBLIC, object, c -> {}).with("p.A", implementing("q.I")).init("p.A"));
        t("unexported superclass", () -> loader().with("p.A", ACC_PUBLIC, "sun.net.www.MessageHeader", c -> {}).init("p.A"));
        t("unexported open superclass", () -> loader().with("p.A", ACC_PUBLIC, "sun.net.NetworkClient", c -> {}).init("p.A"));
        t("unexported interface", () -> loader().with("p.A", implementing("sun.nio.ch.Interruptible")).init("p.A"));
        t("sealed class", () -> loader().with("p.S", permitting("p.B")).with("p.A", ACC_PUBLIC, "p.S", c -> {}).init("p.A"));
        t("sealed interface", () -> loader().with("p.S", INTERFACE, object, permitting("p.B")).with("p.A", implementing("p.S")).init("p.A"));
        t("sealed superinterface", () -> loader().with("p.S", INTERFACE, object, permitting("p.B")).with("p.A", INTERFACE, object, implementing("p.S")).init("p.A"));
        t("sealed in another module", () -> new Loader("two", loader().with("p.S", permitting("p.A"))).with("p.A", ACC_PUBLIC, "p.S", c -> {}).init("p.A"));
        t("sealed by the library", () -> loader().with("p.A", implementing("java.lang.constant.ConstantDesc")).init("p.A"));
        t("sealed in another package", () -> loader().with("p.S", permitting("q.A")).with("q.A", 0, "p.S", c -> {}).init("q.A"));
        t("sealed and permitted", () -> loader().with("p.S", permitting("q.A")).with("q.A", ACC_PUBLIC, "p.S", c -> {}).init("q.A"));
        byte[] plain = build("p.A", ACC_PUBLIC, object, c -> {});
        t("wrong name", () -> loader().define("p.B", plain));
        t("empty file", () -> loader().define("p.B", new byte[0]));
        t("defined twice", () -> { Loader l = loader(); l.define("p.A", plain); return l.define(null, plain); });
        t("loader answers another name", () -> new Loader("odd", null) {
            protected Class<?> findClass(String name) { return String.class; }
        }.run(b -> b.ldc(d("p.Gone"))));
        t("loader throws", () -> new Loader("odd", null) {
            protected Class<?> findClass(String name) { throw new IllegalStateException(name); }
        }.run(b -> b.ldc(d("p.Gone"))));
    }

    static void resolution() {
        String object = "java.lang.Object";
        Loader late = loader();
        twice("missing class", late, b -> b.ldc(d("p.Gone")));
        t("missing class appears", () -> late.with("p.Gone").run("p.Main"));
        twice("missing element", loader(), b -> b.ldc(d("p.Gone").arrayType(2)));
        t("null needs no class", () -> loader().run(b -> b.aconst_null().checkcast(d("p.Gone")).instanceOf(d("p.Gone")).pop()));
        t("missing catch type", () -> loader().with("p.Main", c -> c.withVersion(49, 0).withMethodBody("run", RUN, 9, b -> b.trying(
            x -> x.aconst_null().athrow(), h -> h.catching(d("p.Gone"), x -> x.areturn())))).run("p.Main"));
        t("inaccessible catch type", () -> loader().with("q.E", 0, "java.lang.Error", c -> {}).with("p.Main", c -> c.withVersion(49, 0).withMethodBody("run", RUN, 9, b -> b.trying(
            x -> x.aconst_null().athrow(), h -> h.catching(d("q.E"), x -> x.areturn())))).run("p.Main"));
        twice("inaccessible class", loader().with("q.B", 0, object, c -> {}), b -> b.ldc(d("q.B")));
        t("inaccessible element", () -> loader().with("q.B", 0, object, c -> {}).run(b -> b.ldc(d("q.B").arrayType())));
        t("same package, other loader", () -> new Loader("two", loader().with("p.B", 0, object, c -> {})).run(b -> b.ldc(d("p.B"))));
        t("unexported class", () -> loader().run(b -> b.ldc(d("jdk.internal.misc.Unsafe"))));
        t("new interface", () -> loader().run(b -> b.new_(CD_List).pop()));
        t("new abstract", () -> loader().run(b -> b.new_(CD_Number).pop()));
        t("inherited constructor", () -> loader().with("p.A", ACC_PUBLIC, "java.lang.Error", c -> {}).run(b -> b.new_(d("p.A")).ldc("").invokespecial(d("p.A"), INIT_NAME, MethodTypeDesc.of(CD_void, CD_String))));
        t("private constructor", () -> loader().run(b -> make(b, "java.lang.Math")));
        twice("missing method", loader(), b -> b.invokevirtual(CD_String, "gone", MethodTypeDesc.of(CD_int.arrayType())));
        t("missing array method", () -> loader().run(b -> b.aconst_null().invokevirtual(CD_int.arrayType(), "gone", MTD_void)));
        t("missing field", () -> loader().run(b -> b.getstatic(CD_String, "gone", CD_List.arrayType())));
        t("array field", () -> loader().run(b -> b.getstatic(CD_String.arrayType(), "length", CD_int).pop()));
        t("resolution before null", () -> loader().run(b -> b.aconst_null().getfield(CD_String, "value", CD_byte.arrayType())));
        t("clone through an interface", () -> loader().run(b -> b.invokeinterface(d("java.lang.CharSequence"), "clone", RUN)));
        t("toString through an interface", () -> loader().run(b -> b.invokeinterface(d("java.io.Serializable"), "toString", MethodTypeDesc.of(CD_String))));
        t("toString through a wrong interface", () -> loader().run(b -> b.invokeinterface(CD_List, "toString", MethodTypeDesc.of(CD_String))));
        t("getClass through a wrong interface", () -> loader().run(b -> b.invokeinterface(CD_List, "getClass", MethodTypeDesc.of(CD_Class))));
        t("static of a superinterface", () -> loader().run(b -> b.invokestatic(d("java.util.ArrayList"), "of", MethodTypeDesc.of(CD_List))));
        t("static interface method as a class's", () -> loader().run(b -> b.invokestatic(CD_List, "of", MethodTypeDesc.of(CD_List))));
        t("static class method as an interface's", () -> loader().run(b -> b.invokestatic(d("java.lang.System"), "gc", MTD_void, true)));
        t("another's final", () -> loader().run(b -> b.aconst_null().putstatic(d("java.lang.System"), "in", d("java.io.InputStream"))));
        for (int version : new int[] {52, 53})
            t("own final in " + version, () -> loader().with("p.Main", c -> runs(c.withVersion(version, 0).withField("f", CD_int, ACC_STATIC | ACC_FINAL),
                b -> b.iconst_1().putstatic(d("p.Main"), "f", CD_int))).run("p.Main"));
        t("unbound native", () -> loader().with("p.A", method("n", MethodTypeDesc.of(CD_void, CD_String), 9 | ACC_NATIVE))
            .run(b -> b.dup().invokestatic(d("p.A"), "n", MethodTypeDesc.of(CD_void, CD_String))));
        twice("unverifiable", loader().with("p.A", c -> runs(c, CodeBuilder::iconst_0)), b -> make(b, "p.A"));
        t("unverifiable, but only named", () -> loader().with("p.A", c -> runs(c, CodeBuilder::iconst_0)).run(b -> b.ldc(d("p.A"))));
        t("unverifiable, and lacks the method", () -> loader().with("p.A", c -> runs(c, CodeBuilder::iconst_0)).run(b -> b.invokestatic(d("p.A"), "gone", MTD_void)));
        Consumer<ClassBuilder> throwing = c -> c.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, b -> make(b, "java.lang.IllegalStateException").athrow());
        twice("initialiser throws", loader().with("p.A", throwing), b -> make(b, "p.A"));
        twice("superclass's initialiser throws", loader().with("p.A", throwing).with("p.B", ACC_PUBLIC, "p.A", c -> {}), b -> make(b, "p.B"));
    }

    static void nests() {
        Consumer<ClassBuilder> secret = method("m", MTD_void, ACC_PRIVATE | ACC_STATIC).andThen(c -> c.withField("f", CD_Object, ACC_PRIVATE | ACC_STATIC));
        Consumer<ClassBuilder> host = secret.andThen(c -> c.with(NestMembersAttribute.ofSymbols(d("p.Main"))));
        record Case(String label, String claimed, String owner, Consumer<ClassBuilder> declares) {}
        for (Case k : List.of(new Case("nestmate", "p.H", "p.H", host), new Case("unlisted", "p.H", "p.H", secret),
                new Case("host in another package", "q.H", "q.H", host), new Case("missing host", "p.Gone", "p.H", host),
                new Case("both hosts missing", "p.Gone", "p.H", secret.andThen(c -> c.with(NestHostAttribute.of(d("p.Lost")))))))
            for (Consumer<CodeBuilder> use : List.<Consumer<CodeBuilder>>of(b -> b.invokestatic(d(k.owner), "m", MTD_void), b -> b.getstatic(d(k.owner), "f", CD_Object)))
                t(k.label, () -> loader().with(k.owner, k.declares).with("p.Main", c -> runs(c.with(NestHostAttribute.of(d(k.claimed))), use)).run("p.Main"));
    }

    static void constraints(ClassDesc shared) {
        MethodTypeDesc takes = MethodTypeDesc.of(CD_void, shared);
        for (String loaded : List.of("both", "neither")) {
            BiConsumer<String, UnaryOperator<Loader>> attempt = (label, main) -> t(label + " with " + loaded + " loaded", () -> {
                Loader one = loader().with("p.X").with("p.I", INTERFACE, "java.lang.Object", method("m", takes, ACC_PUBLIC | ACC_ABSTRACT))
                    .with("p.D", INTERFACE, "java.lang.Object", method("m", takes, ACC_PUBLIC))
                    .with("p.A", method("m", takes, ACC_PUBLIC).andThen(method("s", takes, 9)).andThen(c -> c.withField("f", shared, 9)));
                Loader two = main.apply(new Loader("two", one).with("p.X"));
                if (loaded.equals("both")) List.of(one.init("p.X"), two.init("p.X"));
                two.run("p.Main");
                return List.of(one.init("p.X"), two.init("p.X"));
            });
            BiConsumer<String, Consumer<CodeBuilder>> use = (label, code) -> attempt.accept(label, l -> l.with("p.Main", c -> runs(c, code)));
            use.accept("field", b -> b.getstatic(d("p.A"), "f", shared));
            use.accept("method", b -> b.aconst_null().invokestatic(d("p.A"), "s", takes));
            use.accept("interface method", b -> b.aconst_null().aconst_null().invokeinterface(d("p.I"), "m", takes));
            use.accept("method handle", b -> b.ldc(MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, d("p.A"), "s", takes)));
            Consumer<ClassBuilder> overrides = method("m", takes, ACC_PUBLIC).andThen(c -> runs(c, b -> {}));
            attempt.accept("override", l -> l.with("p.Main", ACC_PUBLIC, "p.A", overrides));
            attempt.accept("implementation", l -> l.with("p.Main", overrides.andThen(implementing("p.I"))));
            attempt.accept("default method", l -> l.with("p.Main", implementing("p.D").andThen(c -> runs(c, b -> {}))));
            attempt.accept("inherited implementation", l -> l.with("p.J", INTERFACE, "java.lang.Object", method("m", takes, ACC_PUBLIC | ACC_ABSTRACT))
                .with("p.Main", ACC_PUBLIC, "p.A", implementing("p.J").andThen(c -> runs(c, b -> {}))));
        }
    }

    static int attempts;

    public static Object bootstrap(MethodHandles.Lookup lookup, String name, Object type) {
        attempts++;
        return switch (name) {
            case "exception" -> throw new IllegalStateException("attempt " + attempts);
            case "error" -> throw new AssertionError("attempt " + attempts);
            case "linkage" -> throw new NoSuchFieldError("attempt " + attempts);
            case "mistyped" -> new ConstantCallSite(MethodHandles.constant(int.class, 1));
            case "text" -> name;
            default -> null;
        };
    }

    static void dynamic() {
        var bootstrap = MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, d("LinkageErrors"), "bootstrap",
            MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Object));
        Supplier<Loader> child = () -> new Loader("one", LinkageErrors.class.getClassLoader());
        for (String name : List.of("exception", "error", "linkage", "mistyped", "text", "null")) {
            twice("call site " + name, child.get(), b -> b.invokedynamic(DynamicCallSiteDesc.of(bootstrap, name, RUN)));
            twice("constant " + name, child.get(), b -> b.ldc(DynamicConstantDesc.ofNamed(bootstrap, name, CD_int)).pop());
        }
        twice("missing bootstrap", loader(), b -> b.invokedynamic(DynamicCallSiteDesc.of(bootstrap, "m", RUN)));
        t("call site of a missing type", () -> child.get().run(b -> b.invokedynamic(DynamicCallSiteDesc.of(bootstrap, "m", MethodTypeDesc.of(d("p.Gone")))).pop()));
        t("constant of a missing type", () -> child.get().run(b -> b.ldc(DynamicConstantDesc.ofNamed(bootstrap, "m", d("p.Gone"))).pop()));
        t("constant of an inaccessible type", () -> child.get().run(b -> b.ldc(DynamicConstantDesc.ofNamed(bootstrap, "m", d("java.lang.AbstractStringBuilder"))).pop()));
        twice("method type of a missing class", loader(), b -> b.ldc(MethodTypeDesc.of(d("p.Gone"))));
        t("method type of an inaccessible class", () -> loader().run(b -> b.ldc(MethodTypeDesc.of(d("java.lang.AbstractStringBuilder")))));
        twice("handle on a missing method", loader(), b -> b.ldc(MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, CD_String, "gone", MTD_void)));
        t("handle on a missing field", () -> loader().run(b -> b.ldc(MethodHandleDesc.ofField(DirectMethodHandleDesc.Kind.GETTER, CD_String, "gone", CD_int))));
        t("handle on an abstract class's constructor", () -> loader().run(b -> b.ldc(MethodHandleDesc.ofConstructor(CD_Number)).invokevirtual(CD_MethodHandle, "invoke", RUN)));
        t("handle that sets a final", () -> loader().run(b -> b.ldc(MethodHandleDesc.ofField(DirectMethodHandleDesc.Kind.STATIC_SETTER, CD_Integer, "SIZE", CD_int))));
        t("exact call with a missing type", () -> loader().run(b -> b.aconst_null().invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(d("p.Gone"))).pop()));
    }

    static void hidden() {
        // In a descriptor, a hidden class's name means the ordinary class of that name.
        ClassDesc name = d("LinkageErrors");
        t("hidden class mistaken for its namesake", () -> MethodHandles.lookup().defineHiddenClass(build("LinkageErrors", ACC_PUBLIC, "java.lang.Object",
            c -> c.withField("f", CD_Object, 0).withMethodBody("read", MethodTypeDesc.of(CD_Object, name), 9, b -> b.aload(0).getfield(name, "f", CD_Object).areturn())), true));
        t("hidden class passed as its namesake", () -> MethodHandles.lookup().defineHiddenClass(build("LinkageErrors", ACC_PUBLIC, "java.lang.Object",
            c -> c.withMethodBody("self", MethodTypeDesc.of(name), 1, b -> b.aload(0).areturn())), true));
        t("hidden class extends its namesake", () -> MethodHandles.lookup().defineHiddenClass(ClassFile.of().build(name, c -> c.withSuperclass(name)), true).lookupClass().getSuperclass());
    }

    public static void main(String[] args) {
        loading();
        resolution();
        nests();
        constraints(d("p.X"));
        constraints(d("p.X").arrayType());
        dynamic();
        hidden();
    }
}
