// An agent that is attached late redefines classes. The argument names the case.
import com.sun.tools.attach.VirtualMachine;
import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

public class Redefining {
  static Instrumentation instrumentation;

  public static void agentmain(String options, Instrumentation given) { instrumentation = given; }

  static class Aa {
    int first = 1, other = 2;

    int get() { return first; }

    @Deprecated(since = "first") static Throwable trace(Runnable inside) {
      inside.run();
      return new Throwable("first");
    }
  }

  static class Bb {
    int first = 1, other = 2;

    int get() { return other; }

    @Deprecated(forRemoval = true, since = "other") static Throwable trace(Runnable inside) {
      return new Throwable(String.valueOf((Object) "other"));
    }
  }

  static class Cc {
    int first = 1, other = 2;
  }

  static byte[] asAa(Class<?> version) throws Exception {
    byte[] bytes = Redefining.class.getResourceAsStream(version.getName() + ".class").readAllBytes();
    return new String(bytes, StandardCharsets.ISO_8859_1).replace(version.getSimpleName(), "Aa").getBytes(StandardCharsets.ISO_8859_1);
  }

  static void become(Class<?> version) {
    try {
      instrumentation.redefineClasses(new ClassDefinition(Aa.class, asAa(version)));
    } catch (RuntimeException refusal) {
      throw refusal;
    } catch (Exception other) {
      throw new AssertionError(other);
    }
  }

  static int becomeIf(boolean isDue, Class<?> version) {
    if (isDue) become(version);
    return 0;
  }

  // The loop's frame passes through each tier with the getter inlined.
  static void runningCallers() {
    Aa object = new Aa();
    int expected = 1;
    for (int i = 1; i <= 3_000_000; i++) {
      boolean isDue = i % 700 == 0 && i < 7000 || i % 500_000 == 0;
      if (isDue) expected = 3 - expected;
      if (i + 5L + becomeIf(isDue, expected == 1 ? Aa.class : Bb.class) + object.get() != i + 5L + expected) throw new AssertionError(i);
    }
  }

  static void oldFrames() throws Exception {
    Method before = Aa.class.getDeclaredMethod("trace", Runnable.class);
    Throwable old = Aa.trace(() -> become(Bb.class));
    Throwable later = Aa.trace(null);
    Method between = Aa.class.getDeclaredMethod("trace", Runnable.class);
    become(Aa.class);
    System.gc();
    Check.equal("first other", old.getMessage() + " " + later.getMessage());
    Check.equal(10, later.getStackTrace()[0].getLineNumber() - old.getStackTrace()[0].getLineNumber());
    Check.equal("first other", before.getAnnotation(Deprecated.class).since() + " " + between.getAnnotation(Deprecated.class).since());
  }

  static long metadata() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
        .findAny().orElseThrow().getUsage().getUsed();
  }

  static void oldVersionsAreFreed() {
    long before = 0;
    for (int i = 0; i < 2500; i++) {
      if (i == 500) before = metadata();
      become(i % 2 == 0 ? Bb.class : Aa.class);
      for (int call = 0; call < 60; call++) Aa.trace(() -> {});
    }
    Check.that(metadata() - before < 2 << 20);
  }

  static void refusals() throws Exception {
    Check.fails(UnsupportedOperationException.class, () -> become(Cc.class));
    Check.fails(ClassFormatError.class, () -> instrumentation.redefineClasses(new ClassDefinition(Aa.class, Arrays.copyOf(asAa(Bb.class), 50))));
    Check.equal(1, new Aa().get());
  }

  static class Tick extends jdk.jfr.Event {}

  static void events() throws Throwable {
    byte[] fresh = Redefining.class.getResourceAsStream("Redefining$Tick.class").readAllBytes();
    Check.equal(2, Recordings.named("Redefining$Tick", Recordings.record(() -> {
      new Tick().commit();
      instrumentation.redefineClasses(new ClassDefinition(Tick.class, fresh));
      new Tick().commit();
    })).size());
  }

  public static void main(String[] args) throws Exception {
    var manifest = new Manifest();
    Map.of("Manifest-Version", "1.0", "Agent-Class", "Redefining", "Can-Redefine-Classes", "true").forEach(manifest.getMainAttributes()::putValue);
    new JarOutputStream(Files.newOutputStream(Path.of("agent.jar")), manifest).close();
    VirtualMachine.attach(Long.toString(ProcessHandle.current().pid())).loadAgent("agent.jar");
    Redefining.class.getDeclaredMethod(args[0]).invoke(null);
  }
}
