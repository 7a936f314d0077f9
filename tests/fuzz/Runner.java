package fuzz;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/**
 * The main class in a machine under test. It runs each job from standard input in a class loader of
 * its own, and prints a line. With the arguments FOLDER SEED ROUNDS, it runs one saved program.
 */
public final class Runner {
  static final String RESULT = "result ", THROWN = RESULT + "thrown ";

  record Job(long seed, int rounds, Map<String, byte[]> classes) {
    void write(DataOutputStream stream) throws IOException {
      stream.writeLong(seed);
      stream.writeInt(rounds);
      stream.writeInt(classes.size());
      for (var entry : classes.entrySet()) {
        stream.writeUTF(entry.getKey());
        stream.writeInt(entry.getValue().length);
        stream.write(entry.getValue());
      }
      stream.flush();
    }

    static Job read(DataInputStream stream) throws IOException {
      Job job = new Job(stream.readLong(), stream.readInt(), new HashMap<>());
      for (int count = stream.readInt(); count > 0; count--) job.classes.put(stream.readUTF(), stream.readNBytes(stream.readInt()));
      return job;
    }

    /** The digest, or the class of what the program let escape. */
    String run() {
      ClassLoader loader = new ClassLoader(Runner.class.getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
          byte[] bytes = classes.get(name);
          if (bytes == null) return super.loadClass(name, resolve);
          Class<?> known = findLoadedClass(name);
          return known != null ? known : defineClass(name, bytes, 0, bytes.length);
        }
      };
      try {
        Runnable program = (Runnable) loader.loadClass("seed" + seed + ".Main").getConstructor().newInstance();
        long digest = Probe.run(program, seed, rounds);
        return RESULT + Long.toHexString(digest);
      } catch (Throwable thrown) {
        return THROWN + thrown.getClass().getName();
      }
    }
  }

  private Runner() {}

  static boolean isDigest(String line) { return line.startsWith(RESULT) && !line.startsWith(THROWN); }

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      Job job = new Job(Long.parseLong(args[1]), Integer.parseInt(args[2]), new HashMap<>());
      for (File file : new File(args[0]).listFiles((folder, name) -> name.endsWith(".class"))) {
        job.classes.put(file.getName().replace(".class", ""), Files.readAllBytes(file.toPath()));
      }
      System.out.println(job.run());
      return;
    }
    DataInputStream jobs = new DataInputStream(new BufferedInputStream(System.in));
    try {
      while (true) System.out.println(Job.read(jobs).run());
    } catch (EOFException end) {
      // The fuzzer has finished.
    }
  }
}
