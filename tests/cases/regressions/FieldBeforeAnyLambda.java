// Reflection on a field works in a program that has not yet used java.lang.invoke.
public class FieldBeforeAnyLambda {
    static int answer = 42;

    public static void main(String[] args) throws ReflectiveOperationException {
        System.out.println(FieldBeforeAnyLambda.class.getDeclaredField("answer").get(null));
    }
}
