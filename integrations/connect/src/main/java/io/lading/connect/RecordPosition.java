package io.lading.connect;

import io.lading.stream.EventPosition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where a record stands in Kafka, whatever transforms made of its topic.
 *
 * @param line its offset
 * @param timestamp {@link #NO_TIMESTAMP} if it has none
 * @param identity of its topic and connector
 * @param record kept only where it may have to go to the dead-letter topic
 */
record RecordPosition(
        String partition,
        int partitionNumber,
        long line,
        long timestamp,
        OffsetMark identity,
        @Nullable SinkRecord record,
        int heldBytes)
        implements EventPosition {
    static final long NO_TIMESTAMP = -1;

    static long timestampOf(SinkRecord record) {
        Long timestamp = record.timestamp();
        return timestamp == null ? NO_TIMESTAMP : timestamp;
    }

    @Override
    public long nextOffset() {
        return line + 1;
    }

    /** A topic that was cut back and refilled has the same id and offsets, but hardly the same times. */
    @Override
    public String mark() {
        return identity.withTimestamp(Long.toString(timestamp)).text();
    }
}
