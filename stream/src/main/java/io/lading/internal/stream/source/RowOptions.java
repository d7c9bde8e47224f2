package io.lading.internal.stream.source;

import io.lading.internal.ledger.Fingerprint;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The options that change the rows which a stream makes of its events. The hashes are stored, so their text never changes.
 *
 * @param constants a hash of {@code --set}
 * @param others a hash of the rest
 * @param namesFile whether the rows hold their file's name
 */
public record RowOptions(String constants, String others, boolean namesFile) {
    private static final String NO_CONSTANTS = hash(Map.of());

    /** From the values by column, and each other option's values by its name. */
    public static RowOptions of(Map<String, String> constants, Map<String, String> others) {
        return new RowOptions(hash(constants), hash(others), constants.containsValue("@file"));
    }

    boolean hasConstants() {
        return !constants.equals(NO_CONSTANTS);
    }

    private static String hash(Map<String, String> values) {
        return Fingerprint.of(new TreeMap<>(values)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "\0" + entry.getValue() + "\0")
                        .collect(Collectors.joining()));
    }
}
