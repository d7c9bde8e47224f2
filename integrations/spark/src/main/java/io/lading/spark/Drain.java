package io.lading.spark;

import io.lading.internal.cluster.PacketIterator;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A flow as a task iterates it. It is closed at its end, or else with the task. */
final class Drain implements Iterator<byte[]>, TaskCompletionListener {
    private @Nullable PacketIterator flow;
    private byte @Nullable [] next;

    Drain(PacketIterator flow) {
        this.flow = flow;
        TaskContext.get().addTaskCompletionListener(this);
    }

    @Override
    public boolean hasNext() {
        if (next == null && flow != null) {
            TaskContext.get().killTaskIfInterrupted();
            next = flow.next();
            if (next == null) {
                close();
            }
        }
        return next != null;
    }

    @Override
    public byte[] next() {
        byte[] parcel = hasNext() ? next : null;
        if (parcel == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return parcel;
    }

    @Override
    public void onTaskCompletion(TaskContext context) {
        close();
    }

    private void close() {
        if (flow != null) {
            flow.close();
            flow = null;
        }
    }
}
