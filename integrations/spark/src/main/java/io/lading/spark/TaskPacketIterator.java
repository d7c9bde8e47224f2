package io.lading.spark;

import io.lading.cluster.PacketIterator;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Packets as the iterator that Spark wants from a task. They are closed at their end, or else when the task ends. */
final class TaskPacketIterator implements Iterator<byte[]>, TaskCompletionListener {
    private @Nullable PacketIterator packets;
    private byte @Nullable [] next;

    TaskPacketIterator(PacketIterator packets) {
        this.packets = packets;
        TaskContext.get().addTaskCompletionListener(this);
    }

    @Override
    public boolean hasNext() {
        if (next == null && packets != null) {
            TaskContext.get().killTaskIfInterrupted();
            next = packets.next();
            if (next == null) {
                close();
            }
        }
        return next != null;
    }

    @Override
    public byte[] next() {
        byte[] packet = hasNext() ? next : null;
        if (packet == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return packet;
    }

    @Override
    public void onTaskCompletion(TaskContext context) {
        close();
    }

    private void close() {
        if (packets != null) {
            packets.close();
            packets = null;
        }
    }
}
