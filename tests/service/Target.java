// Another process of the same VM, with the same options.
import java.io.BufferedReader;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

final class Target {
  final Process process;
  private final BufferedReader output;

  Target(String... arguments) throws Exception { this(List.of(), arguments); }

  /** `wrapper` is a command that runs the words after it. */
  Target(List<String> wrapper, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(wrapper);
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    output = process.inputReader();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  String line() throws Exception { return output.readLine(); }

  /** Closes its input, and returns the rest of its output. It must end well. */
  List<String> finish() throws Exception {
    process.getOutputStream().close();
    List<String> rest = output.lines().toList();
    Check.equal(0, process.waitFor());
    return rest;
  }
}
