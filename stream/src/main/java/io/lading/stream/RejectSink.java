package io.lading.stream;

import io.lading.Reject;
import java.util.List;

/** Takes the bad events that a stream skips. */
public interface RejectSink {
    /** A bad event. */
    record RejectedEvent(EventPosition position, Reject reject) {}

    /**
     * Returns once the events are safe, since the offset then moves past them. The writer's own thread calls it.
     * After a crash, events past the stored offset come again.
     */
    void keep(List<RejectedEvent> events);
}
