import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Random;

// Random jumps between blocks make loops with several ways in, which javac never writes.
public class Tangled {
    static void write(CodeBuilder code, Random random) {
        Label[] blocks = new Label[3 + random.nextInt(5)];
        for (int i = 0; i < blocks.length; i++) blocks[i] = code.newLabel();
        Label end = code.newLabel();
        code.iload(0).iconst_1().iand().ifne(blocks[1]).iload(0).iconst_2().iand().ifne(blocks[2]);
        for (Label block : blocks) {
            code.labelBinding(block).iinc(1, -1).iload(1).iflt(end);
            code.iload(0).loadConstant(1103515245).imul().loadConstant(random.nextInt()).iadd().istore(0);
            if (random.nextBoolean()) code.iload(0).iflt(blocks[random.nextInt(blocks.length)]);
        }
        code.goto_(blocks[0]).labelBinding(end).iload(0).ireturn();
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int program = 0; program < 40; program++) {
            byte[] bytes = ClassFile.of().build(ClassDesc.of("Tangled$Made"), made -> made.withMethodBody(
                    "walk", MethodTypeDesc.of(CD_int, CD_int, CD_int), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, code -> write(code, random)));
            Method walk = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getMethod("walk", int.class, int.class);
            int total = 0;
            for (int round = 0; round < 30; round++) total += (int) walk.invoke(null, round, 300);
            System.out.println(total);
        }
    }
}
