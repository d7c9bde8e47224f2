package io.lading.stream.spi;

import io.lading.stream.EventPosition;
import io.lading.stream.Payload;

/** Turns one stream's messages into events, in the stream's order. One thread uses it. */
public interface MessageReader {
    /**
     * A message that cannot be read becomes a bad event, which the writer rejects. The event holds nothing of the
     * payloads.
     *
     * @param topic what <code>${topic}</code> and {@code @topic} stand for; empty if there is none
     */
    ChangeEvent read(EventPosition position, String topic, Payload key, Payload value);
}
