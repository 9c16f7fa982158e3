import java.lang.reflect.*;
import java.util.*;

/** Each test method throws one NullPointerException. main prints their names and messages. */
public class Nulls {
    static Nulls none;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];
    Nulls next, self = this;
    long wide;
    int[] numbers;
    int zero;

    static Nulls make(String s, Object[] o, StringBuilder b, long l, List<?> list) { return null; }
    static int index() { return 0; }

    void testField() { next.wide = 1; }
    void testChain() { zero = self.self.next.zero; }
    void testLongChain() { zero = self.self.self.self.self.self.next.zero; }
    void testStatic() { none.toString(); }
    void testCall() { make("", null, null, 1, null).hashCode(); }
    void testCallInside() { numbers = new Nulls[] {this}[index()].self.next.numbers; }
    void testCallAsIndex() { Nulls[] all = new Nulls[1]; all[index()].wide++; }
    void testComputedIndex() { Nulls[] all = new Nulls[400]; all[zero + 1].zero = 1; }
    void testConstantIndex() { Nulls[][] all = new Nulls[400][9]; all[300][7].zero = 1; }
    void testDeepArray() { deep[0][0][0][0][0][0][0] = 1; }
    void testLength() { zero = numbers.length; }
    void testThrow() throws Exception { throw null; }
    void testLock() { synchronized (next) { zero++; } }
    void testCast() { Object o = null; ((String) o).concat(""); }
    void testEither() { (zero == 0 ? next : none).zero = 1; }
    void testParameter(String unused, long[] values) { values[0] = 1; }
    void testBooleans(boolean[] flags) { if (flags[0]) zero++; }
    void testInterface(List<String> list) { list.add(0, ""); }
    void testWrittenParameter(char[] text) { text = null; zero = text[0]; }
    void testWrittenOnOnePath(char[] text) { if (zero == 1) text = new char[1]; zero = text[0]; }
    void testWrittenOnTheOtherPath(char[] text) { if (zero == 1) text = new char[1]; else zero++; zero = text[0]; }
    void testWrittenLater(double[] values) { for (;;) { values[0]++; values = null; } }
    void testInHandler(Object o) { try { o = null; zero /= zero; } catch (ArithmeticException e) { o.notify(); } }
    void testUnboxing(Integer boxed) { zero = boxed; }
    void testAssigned() { Nulls n; (n = next).zero = 1; }
    static void testStaticParameter(Object first, Object[] second) { second[0] = first; }

    public static void main(String[] args) throws Exception {
        for (Method m : Nulls.class.getDeclaredMethods()) {
            if (!m.getName().startsWith("test")) continue;
            try {
                m.invoke(new Nulls(), new Object[m.getParameterCount()]);
            } catch (InvocationTargetException e) {
                System.out.println(m.getName() + " " + e.getCause().getMessage());
            }
        }
    }
}
