package io.lading.endtoend;

import io.lading.cli.Main;
import io.lading.harness.JobDriver;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** Runs the real command line, in this JVM. */
public final class CommandLineDriver implements JobDriver {
    @Override
    public int run(
            List<String> words, Map<String, String> environment, InputStream in, PrintStream out, PrintStream err) {
        return Main.run(words.toArray(new String[0]), environment, in, out, err);
    }
}
