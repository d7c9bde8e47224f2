package io.lading.internal.stream.offset;

import io.lading.internal.ledger.FlatJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a partition of a stream left a table when it last wrote to it. A table that differs has lost rows.
 *
 * @param wroteAtMillis by the writer's clock
 * @param lastRow null if no index can find it
 * @param minRows how many rows the table had at least, where rows are only added and none can be found; else 0
 */
public record WrittenTable(
        String name,
        boolean filled,
        long wroteAtMillis,
        @Nullable LastRow lastRow,
        long minRows) {
    /**
     * The row that was written or deleted last.
     *
     * @param key the text of each key column's value
     * @param columns the places in the table of the columns that were written, as the hex digits of a bit set
     * @param types a hash of those columns' names and types
     * @param digest of their values as the server holds them; empty if it has no such row
     */
    public record LastRow(List<String> keyColumns, List<String> key, String columns, String types, String digest) {}

    String json() {
        FlatJson json =
                new FlatJson().put("name", name).put("wrote_at", wroteAtMillis).put("least_rows", minRows);
        if (lastRow != null) {
            json.put("key_columns", lastRow.keyColumns())
                    .put("key", lastRow.key())
                    .put("columns", lastRow.columns())
                    .put("types", lastRow.types())
                    .put("digest", lastRow.digest());
        }
        return json.toString();
    }

    static WrittenTable parse(String text, List<String> filled) {
        FlatJson json = FlatJson.parse(text);
        LastRow row = json.textOrNull("digest") == null
                ? null
                : new LastRow(
                        json.texts("key_columns"),
                        json.texts("key"),
                        json.text("columns"),
                        json.text("types"),
                        json.text("digest"));
        String name = json.text("name");
        return new WrittenTable(name, filled.contains(name), json.number("wrote_at"), row, json.number("least_rows"));
    }
}
