package io.lading.stream;

/** Where an event stands in its stream. It is held until the event has committed. */
public interface EventPosition {
    /** The part of the stream, within which events are in order. */
    String partition();

    /** Where to resume once this event is in. It grows from event to event of a partition, and may have gaps. */
    long nextOffset();

    /** What messages call the partition. */
    default String source() {
        return partition();
    }

    /** What messages call the event: its line, or its offset. */
    long line();

    /** What {@code @position} gives: its offset in a topic's partition, or its number in a file. */
    default long offset() {
        return line();
    }

    /** Which of a topic's partitions it is in. */
    default int partitionNumber() {
        return 0;
    }

    /** A short text that is stored with the offset, by which a reader can tell that it is the same stream. */
    default String mark() {
        return "";
    }

    /** False where the event stands for no message and only moves the offset, so that no count includes it. */
    default boolean isMessage() {
        return true;
    }

    /** The memory that it keeps in use, beyond a few numbers. */
    default int heldBytes() {
        return 0;
    }
}
