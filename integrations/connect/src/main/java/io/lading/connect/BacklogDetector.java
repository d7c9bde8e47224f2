package io.lading.connect;

import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;

/** Tells whether more records are waiting. A task cannot see a partition's end, but a backlog is large and old. */
final class BacklogDetector {
    private static final int MANY_RECORDS = 32;
    private static final long OLD_MILLIS = 2000;

    private boolean lastWasLarge;
    private boolean present;

    void observe(List<SinkRecord> records) {
        boolean large = records.size() >= MANY_RECORDS;
        // The rest of a fetch can be a few records, between two polls that are full.
        present = !records.isEmpty()
                && (large || lastWasLarge)
                && System.currentTimeMillis() - RecordPosition.timestampOf(records.get(records.size() - 1))
                        > OLD_MILLIS;
        lastWasLarge = large;
    }

    boolean isPresent() {
        return present;
    }
}
