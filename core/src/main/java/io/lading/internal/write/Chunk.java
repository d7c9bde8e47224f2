package io.lading.internal.write;

import io.lading.internal.ledger.CommittedRange;
import io.lading.internal.row.RowBlock;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows that commit together.
 *
 * @param number counts the chunks of this attempt, from 0
 * @param resumes the committed range that comes just before it, if not the chunk before
 * @param endsKey whether no later row has its last row's sort key
 * @param needsHead whether the server assigns ids to some of its rows, so that no other chunk may be under way
 * @param share how much of the input has passed with it
 */
public record Chunk(
        long number,
        RowBlock rows,
        @Nullable CommittedRange resumes,
        boolean endsKey,
        boolean needsHead,
        double share) {}
