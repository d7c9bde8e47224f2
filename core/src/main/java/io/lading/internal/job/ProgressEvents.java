package io.lading.internal.job;

import io.lading.Message;
import io.lading.Progress;
import io.lading.ProgressListener;
import io.lading.Step;
import org.jspecify.annotations.Nullable;

/** Passes everything on to a listener, and follows each step and advance with a {@link Progress} record. */
public final class ProgressEvents implements ProgressListener {
    private final ProgressListener listener;
    private final @Nullable String table;
    private volatile @Nullable Progress stepStart;

    public ProgressEvents(ProgressListener listener, @Nullable String table) {
        this.listener = listener;
        this.table = table;
    }

    @Override
    public void step(Step step, long total) {
        Progress start = new Progress(table, step, 0, total, 0);
        stepStart = start;
        listener.step(step, total);
        listener.progress(start);
    }

    @Override
    public void step(String name, long total) {
        listener.step(name, total);
    }

    @Override
    public void advance(long done, long rows) {
        listener.advance(done, rows);
        Progress start = stepStart;
        if (start != null) {
            listener.progress(new Progress(table, start.step(), done, start.total(), rows));
        }
    }

    @Override
    public void stepEnded(String ofTable) {
        listener.stepEnded(ofTable);
    }

    @Override
    public void say(String sentence) {
        say(Message.of(sentence));
    }

    @Override
    public void say(Message sentence) {
        listener.say(sentence);
    }

    @Override
    public void warn(String sentence) {
        warn(Message.of(sentence));
    }

    @Override
    public void warn(Message sentence) {
        listener.warn(sentence);
    }
}
