import java.util.*;

/** Prints a set whose order depends on identity hashes. */
public class Main {
    public static void main(String[] args) {
        System.out.println(new HashSet<>(Arrays.asList(Character.UnicodeScript.values())));
    }
}
