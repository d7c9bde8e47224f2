package io.lading.internal.source.compression;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.lading.internal.source.file.BulkStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Zstandard frames one after another. The library's own stream can miss that the last of several is cut off. */
final class ZstandardFrames extends BulkStream {
    private static final int BUFFER_BYTES = 128 << 10;

    private final InputStream packed;
    private final ZstdDecompressCtx decoder = new ZstdDecompressCtx();
    private final byte[] read = new byte[BUFFER_BYTES];
    private final ByteBuffer input = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private final ByteBuffer output = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private boolean betweenFrames;

    ZstandardFrames(InputStream packed) {
        this.packed = packed;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        while (!output.hasRemaining()) {
            boolean ended = !input.hasRemaining() && !fill();
            if (ended && betweenFrames) {
                return -1;
            }
            betweenFrames = decoder.decompressDirectByteBufferStream(output.clear(), input);
            if (!output.flip().hasRemaining() && ended && !betweenFrames) {
                throw new EOFException();
            }
        }
        int count = Math.min(length, output.remaining());
        output.get(into, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        int count = packed.readNBytes(read, 0, read.length);
        input.clear().put(read, 0, count).flip();
        return count > 0;
    }

    @Override
    public void close() {
        decoder.close();
    }
}
