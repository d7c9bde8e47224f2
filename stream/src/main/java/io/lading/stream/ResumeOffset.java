package io.lading.stream;

import io.lading.internal.ledger.Fingerprint;

/**
 * How far a partition has been applied.
 *
 * @param offset the first offset that is not in yet
 * @param mark the {@link EventPosition#mark mark} of the last event that is in
 */
public record ResumeOffset(long offset, String mark) {
    /** 16 hex digits that stand for a long text within a mark. The function never changes. */
    public static String hash(String text) {
        return Fingerprint.of(text);
    }
}
