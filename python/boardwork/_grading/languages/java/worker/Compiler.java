import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;
import javax.tools.*;

/**
 * Compiles the files listed in sources.txt into the folder "classes". Files with errors are
 * dropped, and the rest are compiled again. In a file under "tests", only the import or member with
 * the error is dropped, if it can be identified. The arguments are javac's options.
 *
 * <p>For each dropped part, this prints one line of JSON: a CompileError of jdk.py. Errors in the
 * sources still give exit status 0; any other failure does not.
 */
public final class Compiler {
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  private static final int ROUNDS_FOR_MEMBERS = 12;

  public static void main(String[] options) throws Exception {
    PrintStream out = new PrintStream(System.out, true, "UTF-8");
    List<String> all = Files.readAllLines(Paths.get("sources.txt"));
    all.replaceAll(quoted -> quoted.substring(1, quoted.length() - 1));
    List<String> remaining = new ArrayList<>(all);
    for (int round = 0; ; round++) {
      Map<String, List<Diagnostic<?>>> errors = compile(remaining, Arrays.asList(options));
      if (errors.isEmpty()) break;
      for (String file : errors.keySet()) {
        boolean byMember = file.startsWith("tests/") && round < ROUNDS_FOR_MEMBERS;
        Map<Diagnostic<?>, String> left = byMember ? blankMembers(file, errors.get(file)) : Map.of();
        if (left.isEmpty()) {
          left = Map.of(errors.get(file).get(0), "");
          remaining.remove(file);
        }
        for (Diagnostic<?> each : left.keySet()) {
          out.printf(Locale.ROOT, "{\"java\":%d,\"round\":%d,\"source\":%d,\"line\":%d,\"member\":%s,\"text\":%s}%n",
              Runtime.version().feature(), round, all.indexOf(file), each.getLineNumber(),
              quote(left.get(each)), quote(each.getMessage(Locale.ROOT)));
        }
      }
    }
  }

  /** A JSON string. This file is run on its own, so it cannot use Json.java. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : text.toCharArray()) quoted.append(String.format("\\u%04x", (int) c));
    return quoted.append('"').toString();
  }

  /** Compiles the files, and returns the errors of each file that has any. */
  private static Map<String, List<Diagnostic<?>>> compile(List<String> names, List<String> options)
      throws Exception {
    empty(new File("classes"));
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    Map<JavaFileObject, String> sources = new LinkedHashMap<>();
    try (StandardJavaFileManager files = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      for (String name : names) sources.put(files.getJavaFileObjects(name).iterator().next(), name);
      JAVAC.getTask(null, files, found, options, null, sources.keySet()).call();
    }
    Map<String, List<Diagnostic<?>>> errors = new LinkedHashMap<>();
    for (Diagnostic<? extends JavaFileObject> each : found.getDiagnostics()) {
      if (each.getKind() != Diagnostic.Kind.ERROR) continue;
      boolean inSource = sources.containsKey(each.getSource()) && !each.getCode().contains("cant.write");
      if (!inSource) throw new IllegalStateException(each.getMessage(Locale.ROOT));
      errors.computeIfAbsent(sources.get(each.getSource()), name -> new ArrayList<>()).add(each);
    }
    // javac reports a wildcard import's missing package after the missing classes that it causes.
    for (List<Diagnostic<?>> own : errors.values()) {
      own.sort(Comparator.comparing(it -> !it.getCode().endsWith("doesnt.exist")));
    }
    return errors;
  }

  /**
   * Overwrites each import or member that has an error with spaces. Returns a map from the first
   * error of each to the method's name, or to "" if it is not a method.
   */
  private static Map<Diagnostic<?>, String> blankMembers(String file, List<Diagnostic<?>> errors)
      throws Exception {
    StandardJavaFileManager files = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    JavacTask task = (JavacTask) JAVAC.getTask(
        null, files, diagnostic -> {}, null, null, files.getJavaFileObjects(file));
    CompilationUnitTree unit = task.parse().iterator().next();
    SourcePositions positions = Trees.instance(task).getSourcePositions();
    List<Tree> parts = new ArrayList<>(unit.getImports());
    for (Tree each : unit.getTypeDecls()) addMembers(each, parts);
    char[] text = Files.readString(Paths.get(file)).toCharArray();
    Map<Diagnostic<?>, String> blanked = new LinkedHashMap<>();
    for (Tree part : parts) {
      long start = positions.getStartPosition(unit, part), end = positions.getEndPosition(unit, part);
      for (Diagnostic<?> error : errors) {
        if (start < 0 || error.getPosition() < start || error.getPosition() >= end) continue;
        for (int i = (int) start; i < end; i++) text[i] = text[i] == '\n' ? '\n' : ' ';
        blanked.put(error, part instanceof MethodTree ? ((MethodTree) part).getName().toString() : "");
        break;
      }
    }
    Files.writeString(Paths.get(file), new String(text));
    return blanked;
  }

  private static void addMembers(Tree tree, List<Tree> parts) {
    if (!(tree instanceof ClassTree)) parts.add(tree);
    else for (Tree each : ((ClassTree) tree).getMembers()) addMembers(each, parts);
  }

  private static void empty(File folder) {
    for (File each : folder.listFiles()) {
      if (each.isDirectory()) empty(each);
      each.delete();
    }
  }
}
