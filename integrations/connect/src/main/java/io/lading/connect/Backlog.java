package io.lading.connect;

import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;

/** Tells whether more records are waiting. A task cannot see a partition's end, but a backlog is bulky and old. */
final class Backlog {
    private static final int MANY_RECORDS = 32;
    private static final long OLD_MILLIS = 2000;

    private boolean lastWasBulky;
    private boolean present;

    void note(List<SinkRecord> records) {
        boolean bulky = records.size() >= MANY_RECORDS;
        // The rest of a fetch can be a few records, between two polls that are full.
        present = !records.isEmpty()
                && (bulky || lastWasBulky)
                && System.currentTimeMillis() - KafkaOrigin.timestampOf(records.get(records.size() - 1)) > OLD_MILLIS;
        lastWasBulky = bulky;
    }

    boolean isPresent() {
        return present;
    }
}
