package io.lading.internal.write.sql;

import io.lading.internal.row.Row;
import java.util.stream.Stream;

/** The events around a stream's rows, which tell one that has come again from one that collides with another row. */
public interface EventSequence {
    /** For rows that are written out of order. Any doubt refuses them, and the stream takes them in order again. */
    EventSequence UNKNOWN = new EventSequence() {
        @Override
        public Stream<Row> rowsAfter(long position) {
            return Stream.empty();
        }

        @Override
        public boolean mayRespellKey(long position) {
            return false;
        }
    };

    /** The same table's rows of the events that have arrived after the one at this position, in order. */
    Stream<Row> rowsAfter(long position);

    /** Whether the event at this position is an update that can have changed its key without saying so. */
    boolean mayRespellKey(long position);
}
