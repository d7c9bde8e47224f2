package io.lading.internal.compat.scoop;

import io.lading.WrongCallException;
import io.lading.internal.compat.ArgumentIterator;
import io.lading.internal.compat.JobTranslator;
import io.lading.internal.compat.TranslatedJob;
import io.lading.internal.compat.TranslationContext;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code lading scoop --bulkload FILE --workspaceID DB}. */
public final class ScoopTranslator implements JobTranslator {
    private static final String FILE = "--bulkload";
    private static final String WORKSPACE = "--workspaceID";
    private static final String CONTROL_FILE = "--bulkloadconfig";
    private static final String SCAN_ROWS = "--scanrows";
    private static final String SKIP_STATISTICS = "--skipStatistics";

    @Override
    public String name() {
        return "scoop";
    }

    @Override
    public String help() {
        return """
                Usage: lading scoop --bulkload FILE --workspaceID DB [options]

                Runs a Scoop bulk load. The server is --to, LADING_TO or the sandbox.

                  --bulkload FILE        The CSV file, with a header.
                  --workspaceID DB       The database, which is created if it is missing.
                  --bulkloadconfig FILE  The JSON control file.
                  --scanrows N           Rows to sample for types (100000). A later misfit widens the column.
                  --skipStatistics       Leave the statistics out of the bill.
                """;
    }

    @Override
    public TranslatedJob translate(List<String> words, TranslationContext context) {
        Map<String, String> flags = parse(words);
        TranslatedJob.Builder load = TranslatedJob.builder()
                .input(required(flags, FILE))
                .option("--database", required(flags, WORKSPACE))
                .flag("--header")
                .flag("--evolve")
                .option("--scan-rows", flags.getOrDefault(SCAN_ROWS, "100000"));
        if (flags.containsKey(SKIP_STATISTICS)) {
            load.flag("--no-statistics");
        }
        String controlFile = flags.get(CONTROL_FILE);
        if (controlFile != null) {
            new ControlFile(Path.of(controlFile)).applyTo(load);
        }
        return load.build();
    }

    private static Map<String, String> parse(List<String> words) {
        List<String> known = List.of(FILE, WORKSPACE, CONTROL_FILE, SCAN_ROWS, SKIP_STATISTICS);
        Map<String, String> flags = new HashMap<>();
        for (ArgumentIterator rest = new ArgumentIterator(words); rest.hasNext(); ) {
            String word = rest.next();
            String flag = known.stream()
                    .filter(word::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> new WrongCallException((word.matches("--[\\w-]+")
                                    ? "scoop has no flag " + word
                                    : "scoop got a word that follows no flag")
                            + ". Its flags are " + String.join(", ", known) + "."));
            if (flags.put(flag, flag.equals(SKIP_STATISTICS) ? "" : rest.value()) != null) {
                throw new WrongCallException(flag + " is given more than once. Keep one.");
            }
        }
        return flags;
    }

    private static String required(Map<String, String> flags, String flag) {
        String value = flags.get(flag);
        if (value == null || value.isBlank()) {
            throw new WrongCallException(
                    "scoop needs " + flag + ", as in: lading scoop --bulkload trips.csv --workspaceID W42");
        }
        return value;
    }
}
