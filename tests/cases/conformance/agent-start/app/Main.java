package app;

public class Main {
    public static void main(String[] args) {
        System.out.println("main, with java.instrument: " + ModuleLayer.boot().findModule("java.instrument").isPresent());
    }
}
