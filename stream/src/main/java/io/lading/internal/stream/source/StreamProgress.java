package io.lading.internal.stream.source;

import io.lading.Message;
import io.lading.ProgressListener;
import io.lading.Step;

/** Reports a stream's progress. A backlog is read long before it is written, so each counts for half. */
final class StreamProgress implements ProgressListener {
    private final ProgressListener listener;
    private volatile long position;
    private volatile long eventsRead;
    private volatile long rowsWritten;

    StreamProgress(ProgressListener listener) {
        this.listener = listener;
    }

    /** Only the reading thread calls it. */
    void read(long bytePosition, long events) {
        position = bytePosition;
        eventsRead = events;
        report();
    }

    /** The writer knows its rows, and not their share of the input. */
    @Override
    public void advance(long done, long rows) {
        rowsWritten = rows;
        report();
    }

    private void report() {
        double written = Math.min(1, (double) rowsWritten / (double) Math.max(1, eventsRead));
        listener.advance((long) ((double) position * (1 + written) / 2), rowsWritten);
    }

    @Override
    public void step(Step step, long total) {
        listener.step(step, total);
    }

    @Override
    public void say(Message sentence) {
        listener.say(sentence);
    }

    @Override
    public void say(String sentence) {
        listener.say(sentence);
    }
}
