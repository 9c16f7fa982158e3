import static java.lang.classfile.Opcode.*;
import static java.lang.classfile.TypeKind.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.instruction.*;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.util.*;

/**
 * Seeded bytecode of the kind that javac never writes: deep stacks that stay across branches and
 * allocations, every shuffle, locals that are overwritten while on the stack, and unnarrowed ints.
 */
public class RandomBytecode {
    static final ClassDesc SELF = ClassDesc.of("RandomBytecode"), FIELDS = ClassDesc.of("Fields");
    static final List<ClassDesc> TYPES =
            List.of(CD_int, CD_long, CD_float, CD_double, CD_Object, CD_boolean, CD_byte, CD_char, CD_short);
    static final List<TypeKind> KINDS = List.of(INT, LONG, FLOAT, DOUBLE, REFERENCE);
    static final long[] NUMBERS = {0, 1, -1, 2, 5, 33, 200, -129, 70000, Integer.MIN_VALUE, Long.MIN_VALUE, 0x123456789ABL};
    static long checksum;

    static void sink(long value) { checksum = checksum * 1000003 + value; }
    static void sink(int value) { sink((long) value); }
    static void sink(float value) { sink(Float.floatToIntBits(value)); }
    static void sink(double value) { sink(Double.doubleToLongBits(value)); }
    static void sink(Object value) { sink(Objects.hashCode(value)); }
    static Object fresh() { return new ArrayList<>(List.of(checksum, new long[40].length)); }

    final Random random;
    final ClassDesc own;
    final CodeBuilder code;
    final List<TypeKind> stack = new ArrayList<>();
    final TypeKind[] locals = new TypeKind[8];
    /** The locals that hold an instance of each class, and an array of each type, follow the free ones. */
    final int instances = locals.length, arrays = instances + 2;

    RandomBytecode(Random random, ClassDesc own, CodeBuilder code) {
        this.random = random;
        this.own = own;
        this.code = code;
    }

    <T> T pick(List<T> choices) { return choices.get(random.nextInt(choices.size())); }

    static TypeKind kindOf(ClassDesc type) { return TypeKind.from(type).asLoadable(); }

    static ClassDesc typeOf(TypeKind kind) { return TYPES.get(KINDS.indexOf(kind)); }

    void push(TypeKind kind) {
        int local = random.nextInt(locals.length);
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        if (locals[local] == kind) code.loadLocal(kind, local);
        else switch (kind) {
            case INT -> code.loadConstant((int) number);
            case LONG -> code.loadConstant(number);
            case FLOAT -> code.loadConstant(number / 4f);
            case DOUBLE -> code.loadConstant(number / 4d);
            default -> {
                if (number > 1) code.invokestatic(SELF, "fresh", MethodTypeDesc.of(CD_Object));
                else code.loadConstant(number == 0 ? null : "text");
            }
        }
        stack.add(kind);
    }

    /** Takes a value of a kind off the stack, pushing one first if need be. */
    void take(TypeKind kind) {
        if (stack.isEmpty() || stack.getLast() != kind) push(kind);
        stack.removeLast();
    }

    /** Moves the one-slot value on top below the value under it. */
    void tuckUnder(TypeKind kind) {
        if (kind.slotSize() == 1) code.swap();
        else code.dup_x2().pop();
    }

    void drain() { code.invokestatic(SELF, "sink", MethodTypeDesc.of(CD_void, typeOf(stack.removeLast()))); }

    void store() {
        TypeKind kind = stack.removeLast();
        int local = random.nextInt(locals.length - 1);
        code.storeLocal(kind, local);
        if (local > 0 && locals[local - 1] != null && locals[local - 1].slotSize() == 2) locals[local - 1] = null;
        locals[local + kind.slotSize() - 1] = null;
        locals[local] = kind;
    }

    /** Returns how many values, below the top few, fill exactly so many slots; or -1. */
    int valuesIn(int skipped, int slots) {
        int count = 0;
        for (int at = stack.size() - 1 - skipped; slots > 0 && at >= 0; at--, count++) slots -= stack.get(at).slotSize();
        return slots == 0 ? count : -1;
    }

    void shuffle() {
        int slots = 1 + random.nextInt(2), depth = random.nextInt(3);
        int copied = valuesIn(0, slots), passed = copied < 0 ? -1 : valuesIn(copied, depth);
        if (passed < 0) return;
        code.with(StackInstruction.of(List.of(DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2).get(3 * slots - 3 + depth)));
        stack.addAll(stack.size() - copied - passed, List.copyOf(stack.subList(stack.size() - copied, stack.size())));
    }

    void arithmetic(TypeKind kind) {
        String name = pick(List.of("ADD", "SUB", "MUL", "DIV", "REM", "NEG", "SHL", "SHR", "USHR", "AND", "OR", "XOR"));
        boolean integral = kind == INT || kind == LONG, shift = name.contains("SH");
        if (!integral && (shift || name.equals("AND") || name.endsWith("OR"))) return;
        if (!name.equals("NEG")) {
            TypeKind right = shift ? INT : kind;
            if (stack.size() < 2 || stack.getLast() != right || stack.get(stack.size() - 2) != kind) push(right);
            stack.removeLast();
        }
        if (kind == INT && (name.equals("DIV") || name.equals("REM"))) code.iconst_1().ior();
        if (kind == LONG && (name.equals("DIV") || name.equals("REM"))) code.lconst_1().lor();
        code.with(OperatorInstruction.of(Opcode.valueOf(kind.name().charAt(0) + name)));
    }

    void convertOrCompare(TypeKind kind) {
        TypeKind to = TypeKind.from(pick(TYPES));
        if (kind == REFERENCE) {
            code.instanceOf(pick(List.of(CD_String, CD_List)));
            to = INT;
        } else if (to != REFERENCE) {
            code.conversion(kind, to);
        } else if (kind != INT) {
            push(kind);
            stack.removeLast();
            code.with(OperatorInstruction.of(pick(kind == LONG ? List.of(LCMP) : kind == FLOAT ? List.of(FCMPL, FCMPG) : List.of(DCMPL, DCMPG))));
        }
        stack.set(stack.size() - 1, to == REFERENCE ? INT : to.asLoadable());
    }

    void variable() {
        int number = random.nextInt(TYPES.size()), holder = random.nextInt(2), place = random.nextInt(3);
        ClassDesc type = TYPES.get(number), owner = holder == 0 ? own : FIELDS;
        String name = (place == 0 ? "shared" : "field") + number + random.nextInt(2);
        boolean put = random.nextBoolean();
        if (put) take(kindOf(type));
        if (place > 0) {
            code.aload(place == 1 ? instances + holder : arrays + number);
            if (put) tuckUnder(kindOf(type));
        }
        if (place == 2) {
            push(INT);
            stack.removeLast();
            if (random.nextBoolean()) code.iconst_3().iand();
            else code.pop().loadConstant(random.nextInt(4));
            if (put) tuckUnder(kindOf(type));
            if (put) code.arrayStore(TypeKind.from(type));
            else code.arrayLoad(TypeKind.from(type));
        } else {
            code.fieldAccess(place == 0 ? (put ? PUTSTATIC : GETSTATIC) : (put ? PUTFIELD : GETFIELD), owner, name, type);
        }
        if (!put) stack.add(kindOf(type));
    }

    void call(Set<MethodTypeDesc> callees) {
        List<TypeKind> arguments = stack.subList(Math.max(0, stack.size() - random.nextInt(12)), stack.size());
        MethodTypeDesc type = MethodTypeDesc.of(pick(TYPES), arguments.stream().map(RandomBytecode::typeOf).toList());
        callees.add(type);
        code.invokestatic(own, "callee", type);
        arguments.clear();
        stack.add(kindOf(type.returnType()));
    }

    /** Each arm notes that it ran. The last is laid out before any jump to it. */
    void branch() {
        Label first = code.newLabel(), second = code.newLabel(), test = code.newLabel(), end = code.newLabel();
        MethodTypeDesc note = MethodTypeDesc.of(CD_void, CD_int);
        take(INT);
        if (random.nextBoolean()) code.goto_(test).labelBinding(second).iconst_2().invokestatic(SELF, "sink", note).goto_(end);
        else second = end;
        code.labelBinding(test);
        switch (random.nextInt(4)) {
            case 0 -> code.branch(pick(List.of(IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE)), second);
            case 1 -> {
                push(INT);
                stack.removeLast();
                code.branch(pick(List.of(IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE)), second);
            }
            case 2 -> code.tableswitch(-1, 2, first, List.of(SwitchCase.of(-1, second), SwitchCase.of(2, second)));
            default -> {
                List<SwitchCase> cases = new ArrayList<>();
                for (int key : new int[] {Integer.MIN_VALUE, -129, -1, 1, 5, 200, 70000}) cases.add(SwitchCase.of(key, pick(List.of(second, end))));
                code.lookupswitch(first, cases);
            }
        }
        code.labelBinding(first).iconst_1().invokestatic(SELF, "sink", note).labelBinding(end);
    }

    void body(Set<MethodTypeDesc> callees) {
        for (ClassDesc type : List.of(own, FIELDS)) {
            code.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void).astore(instances + (type == own ? 0 : 1));
        }
        for (int i = 0; i < TYPES.size(); i++) {
            code.iconst_4();
            if (TYPES.get(i).isPrimitive()) code.newarray(TypeKind.from(TYPES.get(i)));
            else code.anewarray(CD_Object);
            code.astore(arrays + i);
        }
        int floor = 1 + random.nextInt(16);
        for (int step = 0; step < 150; step++) {
            int local = random.nextInt(locals.length);
            switch (stack.size() < floor ? 0 : random.nextInt(11)) {
                case 0, 1 -> push(locals[local] == null ? pick(KINDS) : locals[local]);
                case 2 -> store();
                case 3 -> shuffle();
                case 4 -> { if (stack.getLast() != REFERENCE) arithmetic(stack.getLast()); }
                case 5 -> convertOrCompare(stack.getLast());
                case 6, 7 -> variable();
                case 8 -> call(callees);
                case 9 -> branch();
                default -> {
                    if (locals[local] == INT) code.iinc(local, random.nextInt(1000) - 500);
                    else drain();
                }
            }
        }
        while (!stack.isEmpty()) drain();
        code.return_();
    }

    void callee(MethodTypeDesc type) {
        for (int i = 0; i < type.parameterCount(); i++) {
            stack.add(kindOf(type.parameterType(i)));
            code.loadLocal(stack.getLast(), code.parameterSlot(i));
            drain();
        }
        push(kindOf(type.returnType()));
        code.return_(stack.getLast());
    }

    static void declareFields(ClassBuilder builder) {
        builder.withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_());
        for (int i = 0; i < 2 * TYPES.size(); i++) {
            int flags = i % 2 * ClassFile.ACC_VOLATILE;
            builder.withField("field" + i / 2 + i % 2, TYPES.get(i / 2), flags);
            builder.withField("shared" + i / 2 + i % 2, TYPES.get(i / 2), flags | ClassFile.ACC_STATIC);
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        lookup.defineClass(ClassFile.of().build(FIELDS, RandomBytecode::declareFields));
        for (int seed = 0, seeds = args.length > 0 ? Integer.parseInt(args[0]) : 60; seed < seeds; seed++) {
            Random random = new Random(seed);
            ClassDesc own = ClassDesc.of("Generated" + seed);
            Class<?> generated = lookup.defineClass(ClassFile.of().build(own, builder -> {
                Set<MethodTypeDesc> callees = new LinkedHashSet<>();
                declareFields(builder);
                builder.withMethodBody("run", MTD_void, ClassFile.ACC_STATIC, code -> new RandomBytecode(random, own, code).body(callees));
                for (MethodTypeDesc type : callees) {
                    builder.withMethodBody("callee", type, ClassFile.ACC_STATIC, code -> new RandomBytecode(random, own, code).callee(type));
                }
            }));
            for (int i = 0, runs = args.length > 1 ? Integer.parseInt(args[1]) : 2; i < runs; i++) {
                generated.getDeclaredMethod("run").invoke(null);
            }
            System.out.println(seed + ": " + checksum);
        }
    }
}
