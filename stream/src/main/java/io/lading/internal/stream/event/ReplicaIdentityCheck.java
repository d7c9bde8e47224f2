package io.lading.internal.stream.event;

import io.lading.Option;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.server.Sql;
import java.util.List;
import java.util.Map;

/**
 * Without REPLICA IDENTITY FULL, a PostgreSQL delete has only the source's key. Debezium fills the other NOT NULL columns
 * with empty strings and zeros, by which a delete under another {@code --key} would find no row, or a wrong one.
 */
final class ReplicaIdentityCheck {
    private ReplicaIdentityCheck() {}

    static void requireKeyIsSent(ColumnSettings columns, RawChange delete, MessageValue messageKey)
            throws BadMessageException {
        if (columns.key().isEmpty() || !delete.source().get("connector").isText("postgresql")) {
            return;
        }
        MessageValue row = delete.rows().get(0).values().content();
        List<String> wanted =
                columns.key().stream().map(column -> fieldOf(columns, column)).toList();
        String filler = null;
        boolean hasRealValue = false;
        for (String field : row.names()) {
            MessageValue value = row.get(field);
            boolean inKey = Sql.isAmong(field, wanted);
            if (messageKey.has(field) || field.startsWith("__")) {
                continue;
            }
            if (!isBlank(value)) {
                // With no message key, one real value outside --key may be the source's key.
                hasRealValue |= inKey || !messageKey.isNull();
            } else if (inKey && !value.isNull() && (value.isText("") || !messageKey.isNull())) {
                filler = field;
            }
        }
        if (filler != null && !hasRealValue) {
            throw new BadMessageException(
                            "The delete has a filler for this column of the key, as PostgreSQL sent only its own key.",
                            "Match rows on the source's key with ",
                            Option.KEY,
                            ", or give its table REPLICA IDENTITY FULL.")
                    .in(filler, row.get(filler).text());
        }
    }

    private static String fieldOf(ColumnSettings columns, String column) {
        return columns.fieldByColumn().entrySet().stream()
                .filter(mapped -> Sql.sameName(mapped.getKey(), column))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(column);
    }

    private static boolean isBlank(MessageValue value) throws BadMessageException {
        return value.isNull() || value.text().matches("|0|0\\.0|false|AA==|\\{}|\\[]|1970-01-01T00:00:00(\\.0+)?Z");
    }
}
