// Random hierarchies that no compiler would accept: every way of naming their one method and field must
// resolve, select or fail as the specification says.
import module java.base;

import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

public class RandomHierarchies extends ClassLoader {
    static final MethodTypeDesc TEXT = MethodTypeDesc.of(CD_String), CALL = MethodTypeDesc.of(CD_String, CD_Object);
    static final ClassFile FILES = ClassFile.of(StackMapsOption.DROP_STACK_MAPS);
    static final int[] VISIBILITY = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE};
    static final Opcode[] USES = {Opcode.INVOKEVIRTUAL, Opcode.INVOKEVIRTUAL, Opcode.INVOKEINTERFACE, Opcode.INVOKEINTERFACE, Opcode.INVOKESPECIAL,
        Opcode.INVOKESPECIAL, Opcode.INVOKESTATIC, Opcode.GETFIELD, Opcode.GETSTATIC};

    record Type(ClassDesc desc, boolean isInterface, Type parent, List<Type> interfaces) {
        boolean isA(Type other) { return this == other || parent != null && parent.isA(other) || interfaces.stream().anyMatch(i -> i.isA(other)); }
        String name() { return desc.packageName() + "." + desc.displayName(); }
    }
    record Use(Type from, String method, Type receiverType, String text) {}

    final Random random;
    final List<Type> types = new ArrayList<>();
    final List<Use> uses = new ArrayList<>();
    final Map<String, byte[]> files = new HashMap<>();
    final StringBuilder out = new StringBuilder();

    // HotSpot lets a class's private method hide a default one, which JVMS 5.4.6 does not: a hierarchy has one or the other.
    final boolean interfacesDeclare;

    RandomHierarchies(int seed) { random = new Random(seed * 7919L); interfacesDeclare = seed % 3 != 0; }

    <T> T pick(List<T> list) { return list.get(random.nextInt(list.size())); }
    boolean oneIn(int n) { return random.nextInt(n) == 0; }

    protected Class<?> findClass(String name) { return defineClass(name, files.get(name), 0, files.get(name).length); }

    void generate() {
        for (int i = 0; i < 8; i++) {
            boolean isInterface = i < 4;
            var interfaces = types.stream().filter(t -> t.isInterface && oneIn(3)).toList();
            Type parent = i <= 4 ? null : types.get(oneIn(4) ? random.nextInt(4, i) : i - 1);
            types.add(new Type(ClassDesc.of((oneIn(3) ? "q." : "p.") + (isInterface ? "I" : "C") + i), isInterface, parent, interfaces));
        }
        for (Type t : types) files.put(t.name(), FILES.build(t.desc, c -> declare(t, c)));
    }

    void declare(Type t, ClassBuilder c) {
        ClassDesc parent = t.parent == null ? CD_Object : t.parent.desc;
        c.withFlags(ACC_PUBLIC | (t.isInterface ? ACC_INTERFACE | ACC_ABSTRACT : ACC_SUPER)).withSuperclass(parent);
        c.withInterfaceSymbols(t.interfaces.stream().map(Type::desc).toList());
        out.append(t.name() + " < " + parent.displayName() + " " + t.interfaces.stream().map(Type::name).toList());
        if (!t.isInterface) c.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, b -> b.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
        if (t.isInterface ? interfacesDeclare && !oneIn(3) : oneIn(2)) {
            int flags = t.isInterface ? (oneIn(8) ? ACC_PRIVATE : ACC_PUBLIC) : VISIBILITY[random.nextInt(VISIBILITY.length - (interfacesDeclare ? 1 : 0))];
            if (oneIn(9)) flags |= ACC_STATIC;
            else if (flags != ACC_PRIVATE && oneIn(3)) flags |= ACC_ABSTRACT;
            else if (!t.isInterface && oneIn(12)) flags |= ACC_FINAL;
            out.append(" " + java.lang.reflect.Modifier.toString(flags) + " m()");
            if ((flags & ACC_ABSTRACT) != 0) c.withMethod("m", TEXT, flags, m -> {});
            else c.withMethodBody("m", TEXT, flags, b -> b.ldc(t.name()).areturn());
        }
        if (oneIn(3)) {
            int flags = t.isInterface ? ACC_PUBLIC | ACC_STATIC | ACC_FINAL : VISIBILITY[random.nextInt(VISIBILITY.length)] | (oneIn(2) ? ACC_STATIC : 0);
            out.append(" " + java.lang.reflect.Modifier.toString(flags) + " f");
            c.withField("f", CD_String, f -> f.withFlags(flags).with(ConstantValueAttribute.of(t.name())));
        }
        out.append('\n');
        for (int i = 0; i < 5; i++) use(t, c, "use" + i);
    }

    void use(Type from, ClassBuilder c, String method) {
        Opcode op = pick(List.of(USES));
        List<Type> fitting = switch (op) {
            case INVOKESPECIAL -> types.stream().filter(t -> t == from || (t.isInterface ? from.interfaces.contains(t) : from.isA(t))).toList();
            case INVOKEINTERFACE -> oneIn(20) ? types : types.subList(0, 4);
            case INVOKEVIRTUAL, GETFIELD -> oneIn(20) ? types : types.subList(4, 8);
            default -> types;
        };
        Type named = pick(fitting);
        boolean asInterface = op == Opcode.INVOKEINTERFACE || op != Opcode.INVOKEVIRTUAL && named.isInterface, byHandle = oneIn(4);
        boolean isStatic = op == Opcode.INVOKESTATIC || op == Opcode.GETSTATIC, isField = op.kind() == Opcode.Kind.FIELD_ACCESS;
        // The verifier wants the caller's own class for protected members.
        Type receiver = from.isA(named) ? from : named;
        uses.add(new Use(from, method, isStatic ? null : receiver, from.name() + " " + op + (byHandle ? " handle " : " ") + named.name()));
        c.withMethodBody(method, CALL, ACC_PUBLIC | ACC_STATIC, b -> {
            if (byHandle) {
                var kind = DirectMethodHandleDesc.Kind.valueOf(switch (op) {
                    case GETFIELD -> 1; case GETSTATIC -> 2; case INVOKEVIRTUAL -> 5; case INVOKESTATIC -> 6; case INVOKESPECIAL -> 7; default -> 9;
                }, asInterface && !isField);
                b.ldc(MethodHandleDesc.of(kind, named.desc, isField ? "f" : "m", (isField ? CD_String : TEXT).descriptorString()));
            }
            if (!isStatic) b.aload(0);
            if (!isStatic && !receiver.isInterface) b.checkcast(receiver.desc);
            if (byHandle) b.invokevirtual(CD_MethodHandle, "invoke", isStatic ? TEXT : CALL);
            else if (isField) b.fieldAccess(op, named.desc, "f", CD_String);
            else b.invoke(op, named.desc, "m", TEXT, asInterface);
            b.areturn();
        });
    }

    String outcome(Use use, Type receiver) {
        try {
            Object argument = receiver == null ? null : loadClass(receiver.name()).getConstructor().newInstance();
            return "" + loadClass(use.from.name()).getMethod(use.method, Object.class).invoke(null, argument);
        } catch (Throwable e) {
            if (e instanceof InvocationTargetException) e = e.getCause();
            // HotSpot's words for a failed selection depend on which of its tables and tiers made the call.
            if (e instanceof AbstractMethodError || !("" + e.getMessage()).matches("(?s)(class|Expect|Found|Class|Incon|Receiver).*")) return e.getClass().getName();
            return e.toString().replaceAll("@\\p{XDigit}+|(?<=Expected static method).*|(?s)\n.*", "");
        }
    }

    public static void main(String[] args) {
        for (int seed = 0; seed < Integer.getInteger("hierarchies", 60); seed++) {
            var h = new RandomHierarchies(seed);
            h.generate();
            for (Use use : h.uses) {
                if (use.receiverType == null) h.out.append(seed + " " + use.text + ": " + h.outcome(use, null) + "\n");
                else for (Type receiver : h.types.subList(4, 8))
                    if (receiver.isA(use.receiverType) || use.receiverType.isInterface && h.oneIn(4) && (Boolean.getBoolean("strangers") || !use.text.contains("SPECIAL")))
                        h.out.append(seed + " " + use.text + " on " + receiver.name() + ": " + h.outcome(use, receiver) + "\n");
            }
            System.out.print(h.out);
        }
    }
}
