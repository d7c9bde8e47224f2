package io.lading.internal.compat.cdap;

import io.lading.RefusedException;
import io.lading.internal.compat.ArgumentIterator;
import io.lading.internal.compat.JobFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Stands in for CDAP's secure store, which no export holds. */
final class SecureStore {
    private final Map<String, String> environment;
    private final Map<String, String> fromFiles = new HashMap<>();

    SecureStore(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Not a properties file, in which a password's backslashes would be escapes. */
    void read(Path file) {
        new String(JobFiles.read(file), StandardCharsets.UTF_8)
                .replaceFirst("^\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank() && !line.stripLeading().startsWith("#"))
                .map(line -> ArgumentIterator.pair(line.replaceFirst("^([^=]* =) ", "$1"), "Each line of " + file))
                .forEach(secret -> fromFiles.put(secret.getKey(), secret.getValue()));
    }

    String get(String name) {
        String variable = "CDAP_SECURE_" + name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
        String secret = fromFiles.getOrDefault(name, environment.get(variable));
        if (secret == null) {
            throw new RefusedException("The pipeline needs secure(" + name + "). Set the environment variable "
                    + variable + ", or give --secure-file FILE with a line " + name + "=VALUE.");
        }
        return secret;
    }
}
