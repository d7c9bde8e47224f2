package io.lading.connect;

import io.lading.stream.EventPosition;

/**
 * Moves a stored offset past transaction markers and filtered records. If it stayed before them, they would look like
 * lost records once retention had taken them.
 */
record GapPosition(String partition, long nextOffset, String mark) implements EventPosition {
    @Override
    public long line() {
        return nextOffset - 1;
    }

    @Override
    public boolean isMessage() {
        return false;
    }
}
