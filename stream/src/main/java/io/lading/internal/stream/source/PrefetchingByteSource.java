package io.lading.internal.stream.source;

import io.lading.internal.job.WorkerPool;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;

/** Reads, and unpacks, the next bytes of a file on another core while the last are parsed. */
final class PrefetchingByteSource implements ByteSource {
    private static final int BLOCK_BYTES = 512 << 10;

    /** @param isLast whether the file has ended, in which case it holds no bytes */
    private record Block(ByteBuffer bytes, long position, boolean isLast) {}

    private final ByteSource file;
    private final WorkerPool reader = new WorkerPool("prefetch", 1);
    private Block current = new Block(ByteBuffer.allocate(BLOCK_BYTES).limit(0), 0, false);
    private Future<Block> next;

    PrefetchingByteSource(ByteSource file) {
        this.file = file;
        next = fetch(new byte[BLOCK_BYTES]);
    }

    private Future<Block> fetch(byte[] into) {
        return reader.start(() -> {
            int count = file.read(into, 0, into.length);
            return new Block(ByteBuffer.wrap(into, 0, Math.max(0, count)), file.position(), count == END);
        });
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (!current.bytes().hasRemaining() && !current.isLast()) {
            byte[] spent = current.bytes().array();
            current = WorkerPool.await(next);
            if (!current.isLast()) {
                next = fetch(spent);
            }
        }
        int count = Math.min(length, current.bytes().remaining());
        current.bytes().get(into, offset, count);
        return current.isLast() ? END : count;
    }

    @Override
    public boolean wasCutShort() {
        return file.wasCutShort();
    }

    @Override
    public long position() {
        return current.position();
    }

    @Override
    public void close() {
        reader.close();
        file.close();
    }
}
