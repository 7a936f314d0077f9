package fuzz;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles programs in memory. A task has a fixed cost, so many share one. */
final class Javac {
  private static final List<String> OPTIONS = List.of("-proc:none", "-g:lines", "-nowarn", "-Xlint:none", "--limit-modules", "java.base");

  private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
  private final JavaFileManager files = new ForwardingJavaFileManager<>(compiler.getStandardFileManager(null, null, null)) {
    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject source) {
      return new SimpleJavaFileObject(URI.create("class:///" + name), kind) {
        @Override
        public OutputStream openOutputStream() {
          return new ByteArrayOutputStream() {
            @Override
            public void close() { ((Source) source).program.classes.put(name, toByteArray()); }
          };
        }
      };
    }
  };

  private static final class Source extends SimpleJavaFileObject {
    final Program program;

    Source(Program program) {
      super(URI.create("source:///" + program.packageName() + "/Main.java"), Kind.SOURCE);
      this.program = program;
    }

    @Override
    public CharSequence getCharContent(boolean ignoresErrors) { return program.source; }
  }

  void compile(List<Program> programs) {
    List<Source> sources = programs.stream().filter(program -> program.source != null).map(Source::new).toList();
    StringWriter errors = new StringWriter();
    if (!sources.isEmpty() && !compiler.getTask(errors, files, null, OPTIONS, null, sources).call()) {
      throw new IllegalStateException("the generator wrote invalid Java:\n" + errors);
    }
  }
}
