package boardwork;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;

/**
 * The worker's connection to the parent, over stdin and stdout. Creating it redirects System.in,
 * out and err, so the student's code reads nothing and its prints are discarded.
 */
final class Channel {
  private static final String[] LIBRARIES = {"boardwork.", "junit.", "org.junit.", "org.hamcrest."};

  private final PrintStream replies = System.out;
  private final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();

  Channel() {
    InputStream input = System.in;
    PrintStream errors = System.err;
    new Thread(() -> listen(input)).start();
    // After System.exit the JVM lingers. Closing both ends of the pipe tells the parent at once.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      replies.close();
      errors.close();
    }));
    System.setIn(InputStream.nullInputStream());
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
  }

  /**
   * Queues the parent's messages. If the parent exits, this halts the worker, even while the
   * student's code is in an endless loop.
   */
  private void listen(InputStream input) {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) inbox.add(line);
    } catch (IOException closed) {
      // Treat a read error as the end of the input.
    }
    Runtime.getRuntime().halt(0);
  }

  void send(Object message) {
    replies.println(Json.write(message));
  }

  Map<String, Object> receive() {
    while (true) {
      try {
        return Json.parse(inbox.take());
      } catch (InterruptedException byATest) {
        // A test interrupted this thread. Keep waiting for the message.
      }
    }
  }

  /** The innermost stack frame of an exception that is in the student's code, or null. */
  static StackTraceElement findOrigin(Throwable error) {
    for (StackTraceElement frame : error.getStackTrace()) {
      boolean isTheirs = frame.getModuleName() == null && frame.getFileName() != null;
      for (String each : LIBRARIES) isTheirs &= !frame.getClassName().startsWith(each);
      if (isTheirs) return frame;
    }
    return null;
  }

  static Object describe(Throwable error) {
    StackTraceElement frame = findOrigin(error);
    return Map.of(
        "type", error.getClass().getSimpleName(),
        "message", error.getMessage() == null ? "" : error.getMessage(),
        "file", frame == null ? "" : frame.getFileName(),
        "line", frame == null ? 0 : frame.getLineNumber());
  }
}
