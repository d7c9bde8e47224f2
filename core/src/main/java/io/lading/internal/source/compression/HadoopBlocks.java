package io.lading.internal.source.compression;

import io.airlift.compress.Decompressor;
import io.lading.internal.source.file.BulkStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Hadoop's framing of Snappy and LZ4: each block is its unpacked length, and then pieces that each start with their
 * packed length. Hadoop's own reader takes a file that stops inside a block for a whole one.
 */
final class HadoopBlocks extends BulkStream {
    /** Hadoop's pieces are under 256 KiB unless it is set otherwise. */
    private static final int MAX_PIECE_BYTES = 64 << 20;

    private final DataInputStream packed;
    private final Decompressor decompressor;
    private byte[] piece = {};
    private int position;
    private int limit;
    private int leftInBlock;

    HadoopBlocks(InputStream packed, Decompressor decompressor) {
        this.packed = new DataInputStream(packed);
        this.decompressor = decompressor;
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        while (position == limit) {
            if (leftInBlock != 0) {
                readPiece();
            } else if (!startBlock()) {
                return -1;
            }
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(piece, position, into, offset, count);
        position += count;
        return count;
    }

    private boolean startBlock() throws IOException {
        int first = packed.read();
        if (first >= 0) {
            leftInBlock = first << 24 | packed.readUnsignedByte() << 16 | packed.readUnsignedShort();
        }
        return first >= 0;
    }

    private void readPiece() throws IOException {
        int length = packed.readInt();
        if (leftInBlock < 0 || length <= 0 || length > MAX_PIECE_BYTES) {
            throw new IOException("a block has an impossible length");
        }
        byte[] input = new byte[length];
        packed.readFully(input);
        int room = Math.min(leftInBlock, MAX_PIECE_BYTES);
        if (piece.length < room) {
            piece = new byte[room];
        }
        position = 0;
        limit = decompressor.decompress(input, 0, length, piece, 0, room);
        if (limit < 0) {
            throw new IOException("a block holds more than its length says");
        }
        leftInBlock -= limit;
    }
}
