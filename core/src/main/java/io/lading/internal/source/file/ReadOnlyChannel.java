package io.lading.internal.source.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** A channel over a file of known size, which needs only a way to read at a position. */
public abstract class ReadOnlyChannel implements SeekableByteChannel {
    private final long size;
    private long position;

    protected ReadOnlyChannel(long size) {
        this.size = size;
    }

    /** Reads from a position before the end, and returns how many bytes, or -1 if the file has ended after all. */
    protected abstract int readAt(long from, ByteBuffer into) throws IOException;

    @Override
    public final int read(ByteBuffer into) throws IOException {
        int count = position < size ? readAt(position, into) : -1;
        position += Math.max(0, count);
        return count;
    }

    @Override
    public final long position() {
        return position;
    }

    @Override
    public final ReadOnlyChannel position(long wanted) {
        if (wanted < 0) {
            throw new IllegalArgumentException("Negative position " + wanted);
        }
        position = wanted;
        return this;
    }

    @Override
    public final long size() {
        return size;
    }

    @Override
    public final int write(ByteBuffer from) {
        throw new NonWritableChannelException();
    }

    @Override
    public final ReadOnlyChannel truncate(long newSize) {
        throw new NonWritableChannelException();
    }
}
