package io.lading.internal.ledger;

import io.lading.internal.row.Row;

/**
 * Files whose rows are written as one stream. A load has one such range, and a further one for any files that
 * were added before it was resumed, since their keys may sort among the committed ones.
 *
 * @param endFile the number after its last file's
 */
public record FileRange(int firstFile, int endFile) {
    public boolean has(Row row) {
        return row.part() >= firstFile && row.part() < endFile;
    }
}
