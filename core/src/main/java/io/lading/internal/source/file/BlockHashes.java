package io.lading.internal.source.file;

import java.util.Arrays;

/** What a file's hash was after each of its blocks, when those were first read. Safe for use by several threads. */
final class BlockHashes {
    private long[] hashes = new long[1];
    private int count;

    /** Whether a block's hash is the one that it had before, if any. A reader asks for the blocks in their order. */
    synchronized boolean confirm(int block, long hash) {
        if (block == count) {
            hashes = count < hashes.length ? hashes : Arrays.copyOf(hashes, 2 * count);
            hashes[count++] = hash;
        }
        return hashes[block] == hash;
    }
}
