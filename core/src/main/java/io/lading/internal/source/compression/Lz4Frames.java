package io.lading.internal.source.compression;

import io.airlift.compress.lz4.Lz4Decompressor;
import io.lading.internal.source.file.BulkStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.commons.codec.digest.XXHash32;

/**
 * LZ4 frames one after another. Of the libraries' streams, the fast one refuses linked blocks, which Python and the C
 * API write unasked, and the other is many times slower than the rest of a load.
 */
final class Lz4Frames extends BulkStream {
    private static final int MAGIC = 0x184D2204;

    /** Its last four bits may be any. */
    private static final int SKIPPABLE_MAGIC = 0x184D2A50;

    private static final int VERSION_BITS = 0xC0;
    private static final int VERSION_ONE = 0x40;
    private static final int INDEPENDENT_BLOCKS = 0x20;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_SIZE = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;
    private static final int DICTIONARY = 0x01;

    /** How far a linked block may reach into those before it. */
    private static final int WINDOW_BYTES = 64 << 10;

    /** A count of literals from this on continues in further bytes. */
    private static final int LONG_RUN = 15;

    private final DataInputStream packed;
    private final Lz4Decompressor decompressor = new Lz4Decompressor();
    private final XXHash32 contentHash = new XXHash32();

    private boolean inFrame;
    private int flags;
    private int maxBlockBytes;
    private long statedBytesLeft;

    /** The window, and then the current block. */
    private byte[] content = {};

    private int position;
    private int limit;

    Lz4Frames(InputStream packed) {
        this.packed = new DataInputStream(packed);
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        while (position == limit) {
            if (inFrame) {
                readBlock();
            } else if (!startFrame()) {
                return -1;
            }
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(content, position, into, offset, count);
        position += count;
        return count;
    }

    /** False at the end of the file. */
    private boolean startFrame() throws IOException {
        int first = packed.read();
        if (first < 0) {
            return false;
        }
        int magic = Integer.reverseBytes(first << 24 | packed.readUnsignedByte() << 16 | packed.readUnsignedShort());
        if (magic == MAGIC) {
            readDescriptor();
        } else if ((magic & ~0xF) == SKIPPABLE_MAGIC) {
            packed.skipNBytes(Integer.toUnsignedLong(readInt()));
        } else {
            throw new IOException("other bytes follow the compressed data");
        }
        return true;
    }

    private void readDescriptor() throws IOException {
        flags = packed.readUnsignedByte();
        if ((flags & VERSION_BITS) != VERSION_ONE || has(DICTIONARY)) {
            throw new IOException("a frame needs a dictionary, or is of an unknown version");
        }
        byte[] descriptor = new byte[has(CONTENT_SIZE) ? 2 + Long.BYTES : 2];
        descriptor[0] = (byte) flags;
        packed.readFully(descriptor, 1, descriptor.length - 1);
        requireChecksum(packed.readUnsignedByte(), hash(descriptor) >> 8 & 0xFF);
        maxBlockBytes = 1 << (8 + 2 * (descriptor[1] >> 4 & 7));
        statedBytesLeft = has(CONTENT_SIZE)
                ? ByteBuffer.wrap(descriptor).order(ByteOrder.LITTLE_ENDIAN).getLong(2)
                : 0;
        if (content.length < WINDOW_BYTES + maxBlockBytes) {
            content = new byte[WINDOW_BYTES + maxBlockBytes];
        }
        position = 0;
        limit = 0;
        contentHash.reset();
        inFrame = true;
    }

    private void readBlock() throws IOException {
        int header = readInt();
        if (header == 0) {
            endFrame();
            return;
        }
        byte[] block = readBody(header & Integer.MAX_VALUE);
        int window = has(INDEPENDENT_BLOCKS) ? 0 : Math.min(limit, WINDOW_BYTES);
        boolean isStoredPlain = header < 0;
        if (isStoredPlain) {
            System.arraycopy(content, limit - window, content, 0, window);
            System.arraycopy(block, 0, content, window, block.length);
            limit = window + block.length;
        } else {
            ByteBuffer input = window == 0 ? ByteBuffer.wrap(block) : withWindow(ByteBuffer.wrap(block), window);
            limit = decompressor.decompress(input.array(), 0, input.limit(), content, 0, window + maxBlockBytes);
        }
        position = window;
        statedBytesLeft -= limit - window;
        if (has(CONTENT_CHECKSUM)) {
            contentHash.update(content, window, limit - window);
        }
    }

    private byte[] readBody(int length) throws IOException {
        if (length > maxBlockBytes) {
            throw new IOException("a block has an impossible length");
        }
        byte[] block = new byte[length];
        packed.readFully(block);
        if (has(BLOCK_CHECKSUMS)) {
            requireChecksum(readInt(), hash(block));
        }
        return block;
    }

    /** Makes a linked block independent, by putting the bytes that it may refer to before its first literals. */
    private ByteBuffer withWindow(ByteBuffer block, int window) {
        int token = block.get() & 0xFF;
        int literals = token >> 4;
        for (int more = literals == LONG_RUN ? 0xFF : 0; more == 0xFF; literals += more) {
            more = block.get() & 0xFF;
        }
        literals += window;
        ByteBuffer joined = ByteBuffer.allocate(block.capacity() + window + window / 0xFF + 2);
        joined.put((byte) (Math.min(literals, LONG_RUN) << 4 | (token & 0xF)));
        for (int left = literals - LONG_RUN; left >= 0; left -= 0xFF) {
            joined.put((byte) Math.min(left, 0xFF));
        }
        return joined.put(content, limit - window, window).put(block).flip();
    }

    private void endFrame() throws IOException {
        if (has(CONTENT_CHECKSUM)) {
            requireChecksum(readInt(), (int) contentHash.getValue());
        }
        if (has(CONTENT_SIZE) && statedBytesLeft != 0) {
            throw new IOException("a frame is not as long as it says");
        }
        inFrame = false;
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private int readInt() throws IOException {
        return Integer.reverseBytes(packed.readInt());
    }

    private static int hash(byte[] bytes) {
        XXHash32 hash = new XXHash32();
        hash.update(bytes, 0, bytes.length);
        return (int) hash.getValue();
    }

    private static void requireChecksum(int stated, int found) throws IOException {
        if (stated != found) {
            throw new IOException("a frame fails its checksum");
        }
    }
}
