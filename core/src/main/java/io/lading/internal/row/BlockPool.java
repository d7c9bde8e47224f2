package io.lading.internal.row;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps emptied blocks for reuse, so that a load makes next to no garbage. Safe for use by several threads. */
public final class BlockPool {
    private final int blockBytes;
    private final Queue<RowBlock> spare = new ConcurrentLinkedQueue<>();

    public BlockPool(int blockBytes) {
        this.blockBytes = blockBytes;
    }

    public RowBlock take() {
        RowBlock block = spare.poll();
        return block != null ? block : new RowBlock(blockBytes);
    }

    /** A block that a huge row has enlarged is dropped. */
    public void giveBack(RowBlock block) {
        if (block.byteCount() <= 4L * blockBytes) {
            block.clear();
            spare.add(block);
        }
    }
}
