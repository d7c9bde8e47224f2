package io.lading.internal.ledger;

import io.lading.internal.row.Row;

/**
 * Files whose rows are written as one stream. A load has one leg, and a further one for the files that it gained while
 * it stood still, since their keys may sort among the committed ones.
 *
 * @param endFile the number after its last file's
 */
public record FileRange(int firstFile, int endFile) {
    public boolean has(Row row) {
        return row.file() >= firstFile && row.file() < endFile;
    }
}
