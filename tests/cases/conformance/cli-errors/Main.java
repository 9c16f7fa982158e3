// Prints what the launcher made of the command line.
import module java.base;

public class Main {
    public static void main(String[] args) {
        System.out.println("arguments " + Arrays.toString(args));
        for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (key.matches("x.*|sun\\.java\\..*|jdk\\.module\\..*|java\\.class\\.path")) System.out.println(key + "=[" + System.getProperty(key) + "]");
        }
    }
}

class Throws { static void main() { throw new IllegalStateException("from main"); } }

class BadInitialiser { static int x = Integer.parseInt("x"); static void main() {} }

class BadConstructor { BadConstructor() { throw new IllegalStateException("from the constructor"); } void main() {} }
