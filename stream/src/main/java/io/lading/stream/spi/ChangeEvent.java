package io.lading.stream.spi;

import io.lading.Message;
import io.lading.Reject;
import io.lading.stream.EventPosition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message of a stream. Its changes are applied in order, and all or none of them.
 *
 * @param keyFields the fields that the source calls the key; none if it does not say
 * @param changes none for a message that is no change, such as a heartbeat, which counts as skipped
 * @param fault why it cannot be read; null if it can
 * @param removal what took rows away at the source, in an event with no changes
 * @param unroutedKey the key of a tombstone that names no table and follows no delete, in an event with no changes
 */
public record ChangeEvent(
        EventPosition position,
        String table,
        List<String> keyFields,
        List<RowChange> changes,
        @Nullable Fault fault,
        @Nullable BulkRemoval removal,
        @Nullable RowImage unroutedKey) {
    /**
     * Why an event is bad, and how to fix it.
     *
     * @param field null if the fault is the whole event's
     */
    public record Fault(@Nullable String field, @Nullable String value, Message reason, Message remedy) {
        /** One whose sentences name no option. */
        public Fault(@Nullable String field, @Nullable String value, String reason, String remedy) {
            this(field, value, Message.of(reason), Message.of(remedy));
        }

        /** The reject of the event at a position. */
        public Reject at(EventPosition position) {
            return new Reject(position.source(), position.line(), field, value, reason, remedy);
        }
    }

    public static ChangeEvent of(
            EventPosition position, String table, List<String> keyFields, List<RowChange> changes) {
        return new ChangeEvent(position, table, keyFields, changes, null, null, null);
    }

    public static ChangeEvent skipped(EventPosition position) {
        return new ChangeEvent(position, "", List.of(), List.of(), null, null, null);
    }

    public static ChangeEvent bad(EventPosition position, Fault fault) {
        return new ChangeEvent(position, "", List.of(), List.of(), fault, null, null);
    }

    public static ChangeEvent removing(EventPosition position, BulkRemoval removal) {
        return new ChangeEvent(position, "", List.of(), List.of(), null, removal, null);
    }

    public static ChangeEvent unroutedTombstone(EventPosition position, RowImage key) {
        return new ChangeEvent(position, "", List.of(), List.of(), null, null, key);
    }

    /** The same event with another position. */
    public ChangeEvent at(EventPosition other) {
        return new ChangeEvent(other, table, keyFields, changes, fault, removal, unroutedKey);
    }
}
