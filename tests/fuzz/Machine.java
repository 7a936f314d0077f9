package fuzz;

import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;

/** A virtual machine that runs one program after another. It is started again if it dies. */
final class Machine {
  private static final long TIMEOUT_MILLISECONDS = 120_000;
  private static final Timer WATCHDOG = new Timer(true);

  final String name;
  final List<String> command;
  int runs, differences;
  long nanoseconds;

  private Process process;
  private DataOutputStream jobs;
  private BufferedReader results;

  Machine(String name, List<String> launcher, String options) {
    this.name = name;
    command = new ArrayList<>(launcher);
    command.addAll(List.of(options.split(" +")));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Runner.class.getName()));
  }

  /** The line that the program printed, or else all that the machine wrote as it died. */
  String run(Program program) throws IOException, InterruptedException { return run(program, TIMEOUT_MILLISECONDS); }

  String run(Program program, long timeoutMilliseconds) throws IOException, InterruptedException {
    if (process == null) {
      process = new ProcessBuilder(command).redirectErrorStream(true).start();
      jobs = new DataOutputStream(process.getOutputStream());
      results = process.inputReader();
    }
    Process running = process;
    TimerTask timeout = new TimerTask() {
      @Override
      public void run() { running.toHandle().destroyForcibly(); }
    };
    WATCHDOG.schedule(timeout, timeoutMilliseconds);
    long start = System.nanoTime();
    try {
      program.job().write(jobs);
      String line = results.readLine();
      return line != null && line.startsWith(Runner.RESULT) ? line : lastWords(line);
    } finally {
      timeout.cancel();
      nanoseconds += System.nanoTime() - start;
    }
  }

  private String lastWords(String first) throws IOException, InterruptedException {
    jobs.close();
    StringBuilder text = new StringBuilder();
    for (String line = first; line != null; line = results.readLine()) text.append(line).append('\n');
    text.append("exit status ").append(process.waitFor());
    process = null;
    return text.toString();
  }

  /** The next program gets a new process. Returns what this one wrote as it ended. */
  String stop() throws IOException, InterruptedException {
    if (process == null) return "";
    jobs.close();
    if (!process.waitFor(TIMEOUT_MILLISECONDS, TimeUnit.MILLISECONDS)) process.toHandle().destroyForcibly();
    process = null;
    return String.join(" ", results.lines().toList());
  }
}
