package io.lading.internal.write;

import io.lading.Counts;
import io.lading.internal.server.Session;
import io.lading.internal.write.sql.ChunkResult;

/** Commits a chunk together with the record of its progress. Only the thread that has the head chunk commits. */
public interface ChunkCommitter {
    /** All that has committed so far. Any thread may ask. */
    Counts counts();

    /** False if the caller holds one transaction open for all chunks. */
    boolean commitsEachChunk();

    /** How many more rows may be rejected. */
    long rejectsLeft();

    /**
     * Ends a chunk.
     *
     * @param canUndo if not, the rows before one reject too many are in the table, and are recorded as such
     */
    void commit(Session session, Chunk chunk, ChunkResult result, boolean canUndo);
}
