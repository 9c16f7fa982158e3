// Run it from source: cortado examples/hello/Hello.java [names...]
void main(String[] names) {
    var whom = names.length == 0 ? "world" : String.join(" and ", names);
    IO.println("Hello, " + whom + "!");
    IO.println("This is Java " + Runtime.version().feature() + " on " + System.getProperty("java.vm.name") + ".");
}
