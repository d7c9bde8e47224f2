package io.lading.harness;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/**
 * Takes a {@link LadingRunner}'s jobs to Lading. A module names its driver in its tests' {@code META-INF/services}; one
 * that names none gets {@link ApiDriver}.
 */
public interface JobDriver {
    /** Runs a command, given as the words after {@code lading}, and returns its exit status. */
    int run(List<String> words, Map<String, String> environment, InputStream in, PrintStream out, PrintStream err);
}
