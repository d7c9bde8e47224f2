package io.lading.internal.verify;

import io.lading.internal.row.Row;
import io.lading.internal.row.RowLayouts;
import io.lading.internal.row.RowStream;
import io.lading.internal.server.ServerFlavor;
import io.lading.internal.server.Session;
import java.util.List;
import java.util.function.Consumer;

/** Turns rows in the order of a comparison into conditions on their keys, each short enough for a statement. */
public record KeyBatches(Session session, List<String> key, RowLayouts layouts, int maxKeys) {
    /** The server needs many times a list's size to parse it. */
    private static final long MAX_CHARACTERS = 4 << 20;

    /** Together, the conditions take in every row of {@code t} that has one of the keys. */
    public void each(RowStream rows, Consumer<String> action) {
        // For a long list the server would go by its statistics, which are stale after a load, and read the whole
        // table.
        session.execute("SET SESSION eq_range_index_dive_limit = 0"
                + (session.flavor() == ServerFlavor.MARIADB ? ", in_predicate_conversion_threshold = 0" : ""));
        long maxCharacters = Math.min(MAX_CHARACTERS, session.facts().maxPacketBytes() / 4);
        KeyList keys = new KeyList(key, layouts);
        byte[] last = new byte[0];
        for (Row row = rows.next(); row != null; row = rows.next()) {
            if (row.compareKey(last) != 0) {
                last = row.key();
                keys.add(row);
            }
            if (keys.size() == maxKeys || keys.characters() >= maxCharacters) {
                flush(keys, action);
            }
        }
        if (keys.size() > 0) {
            flush(keys, action);
        }
    }

    private void flush(KeyList keys, Consumer<String> action) {
        if (keys.hasAmbiguousTime()) {
            session.atFixedOffset(() -> action.accept(keys.takeCondition()));
        } else {
            action.accept(keys.takeCondition());
        }
    }
}
