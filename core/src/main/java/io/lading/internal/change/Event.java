package io.lading.internal.change;

import io.lading.Reject;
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
public record Event(
        Origin origin,
        String table,
        List<String> keyFields,
        List<Change> changes,
        @Nullable Fault fault,
        @Nullable BulkRemoval removal,
        @Nullable Image unroutedKey) {
    /**
     * Why an event is bad, in two sentences.
     *
     * @param field null if the fault is the whole event's
     */
    public record Fault(@Nullable String field, @Nullable String value, String reason, String remedy) {
        public Reject at(Origin origin) {
            return new Reject(origin.source(), origin.line(), field, value, reason, remedy);
        }
    }

    public static Event of(Origin origin, String table, List<String> keyFields, List<Change> changes) {
        return new Event(origin, table, keyFields, changes, null, null, null);
    }

    public static Event skipped(Origin origin) {
        return new Event(origin, "", List.of(), List.of(), null, null, null);
    }

    public static Event bad(Origin origin, Fault fault) {
        return new Event(origin, "", List.of(), List.of(), fault, null, null);
    }

    static Event removing(Origin origin, BulkRemoval removal) {
        return new Event(origin, "", List.of(), List.of(), null, removal, null);
    }

    static Event unroutedTombstone(Origin origin, Image key) {
        return new Event(origin, "", List.of(), List.of(), null, null, key);
    }

    /** The same event with another origin. */
    public Event at(Origin other) {
        return new Event(other, table, keyFields, changes, fault, removal, unroutedKey);
    }
}
