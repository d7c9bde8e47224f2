package io.lading;

import java.util.List;

/**
 * How a table compares with an input.
 *
 * @param rows rows in the input
 * @param missing input rows that the table lacks
 * @param extra table rows that the input lacks
 * @param different input rows whose key is in the table with other values
 * @param examples the first few, a sentence each; they hold the user's data
 */
public record Verification(
        String server, String table, long rows, long missing, long extra, long different, List<String> examples) {
    /** Whether no row is missing, extra or different. */
    public boolean matches() {
        return missing == 0 && extra == 0 && different == 0;
    }
}
