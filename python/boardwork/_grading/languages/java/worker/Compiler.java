import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import javax.tools.*;

/**
 * Compiles as many as it can of the files in sources.txt, into the folder classes. The files with
 * errors are left out, and the others get another round.
 *
 * <p>For each such file it prints one line, with tabs between the fields: "error", the round, the
 * file's place in the list, and the line and message of its first error. The last line is "done",
 * unless something other than the sources is wrong.
 */
public final class Compiler {
  // Plain string concatenation, because the usual kind costs each new JVM a tenth of a second.
  private static final List<String> OPTIONS = Arrays.asList(
      "-proc:none", "-nowarn", "-parameters",
      "-cp", "classes", "-d", "classes", "-XDstringConcat=inline");

  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  public static void main(String[] arguments) throws Exception {
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    List<String> all = Files.readAllLines(Paths.get("sources.txt"));
    List<String> remaining = new ArrayList<>(all);
    for (int round = 0; ; round++) {
      Map<String, Diagnostic<?>> errors = compile(remaining);
      if (errors.isEmpty()) break;
      for (Map.Entry<String, Diagnostic<?>> each : errors.entrySet()) {
        String message = each.getValue().getMessage(Locale.ROOT).replaceAll("\\s*\n\\s*", "\t");
        out.println(String.join("\t", "error", String.valueOf(round),
            String.valueOf(all.indexOf(each.getKey())),
            String.valueOf(each.getValue().getLineNumber()), message));
      }
      remaining.removeAll(errors.keySet());
    }
    out.println("done");
  }

  /** The first error in each file. */
  private static Map<String, Diagnostic<?>> compile(List<String> names) throws Exception {
    empty(new File("classes"));
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    Map<JavaFileObject, String> sources = new LinkedHashMap<>();
    try (StandardJavaFileManager files = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      for (String name : names) sources.put(files.getJavaFileObjects(name).iterator().next(), name);
      JAVAC.getTask(null, files, found, OPTIONS, null, sources.keySet()).call();
    }
    Map<String, Diagnostic<?>> errors = new LinkedHashMap<>();
    for (Diagnostic<? extends JavaFileObject> each : found.getDiagnostics()) {
      if (each.getKind() != Diagnostic.Kind.ERROR) continue;
      boolean inSource = sources.containsKey(each.getSource()) && !each.getCode().contains("cant.write");
      if (!inSource) throw new IllegalStateException(each.getMessage(Locale.ROOT));
      errors.putIfAbsent(sources.get(each.getSource()), each);
    }
    return errors;
  }

  private static void empty(File folder) {
    for (File each : folder.listFiles()) {
      if (each.isDirectory()) empty(each);
      each.delete();
    }
  }
}
