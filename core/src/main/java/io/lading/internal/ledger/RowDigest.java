package io.lading.internal.ledger;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lading.internal.row.Row;

/**
 * A checksum of the values of some rows.
 *
 * @param ordered changes with their order too
 * @param sum of their hashes, so that a single row more is the difference
 */
public record RowDigest(long ordered, long sum) {
    private static final Hasher64 HASHER = Hashing.xxh3_64();
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** Takes in further rows. */
    public static final class Builder {
        private long ordered;
        private long sum;

        public Builder(RowDigest before) {
            ordered = before.ordered();
            sum = before.sum();
        }

        public void add(Row row) {
            long hash = hash(row);
            ordered = Long.rotateLeft(ordered, 23) * ODD_MULTIPLIER + hash;
            sum += hash;
        }

        public RowDigest build() {
            return new RowDigest(ordered, sum);
        }
    }

    /** The wording of a reject is left out, as it may change between releases. */
    public static long hash(Row row) {
        int start = row.valuesStart();
        return row.layout() == Row.REJECTED ? 1 : HASHER.hashBytesToLong(row.bytes(), start, row.valuesEnd() - start);
    }
}
