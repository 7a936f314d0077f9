/** Prints the name of its VM, and then runs the command that it is given from java.home/bin. */
public class Forker {
  public static void main(String[] args) throws Exception {
    System.out.println(System.getProperty("java.vm.name"));
    if (args.length == 0) return;
    args[0] = System.getProperty("java.home") + "/bin/" + args[0];
    System.exit(new ProcessBuilder(args).inheritIO().start().waitFor());
  }
}
