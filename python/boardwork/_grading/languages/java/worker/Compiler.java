import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import javax.tools.*;

/**
 * Compiles as many as it can of the files in sources.txt, into the folder classes. The files with
 * errors are left out, and the others get another round. The arguments are javac's options.
 *
 * <p>For each such file it prints one line, with tabs between the fields: "error", the round, the
 * file's place in the list, and the line and message of its first error. It exits with 0
 * unless something other than the sources is wrong.
 */
public final class Compiler {
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  public static void main(String[] options) throws Exception {
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    List<String> all = Files.readAllLines(Paths.get("sources.txt"));
    all.replaceAll(quoted -> quoted.substring(1, quoted.length() - 1));
    List<String> remaining = new ArrayList<>(all);
    for (int round = 0; ; round++) {
      Map<String, Diagnostic<?>> errors = compile(remaining, Arrays.asList(options));
      if (errors.isEmpty()) break;
      for (Map.Entry<String, Diagnostic<?>> each : errors.entrySet()) {
        String message = each.getValue().getMessage(Locale.ROOT).replaceAll("\\s*\n\\s*", "\t");
        out.println(String.join("\t", "error", String.valueOf(round),
            String.valueOf(all.indexOf(each.getKey())),
            String.valueOf(each.getValue().getLineNumber()), message));
      }
      remaining.removeAll(errors.keySet());
    }
  }

  /** The first error in each file. */
  private static Map<String, Diagnostic<?>> compile(List<String> names, List<String> options)
      throws Exception {
    empty(new File("classes"));
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    Map<JavaFileObject, String> sources = new LinkedHashMap<>();
    try (StandardJavaFileManager files = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      for (String name : names) sources.put(files.getJavaFileObjects(name).iterator().next(), name);
      JAVAC.getTask(null, files, found, options, null, sources.keySet()).call();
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
