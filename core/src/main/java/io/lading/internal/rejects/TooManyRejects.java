package io.lading.internal.rejects;

import java.util.List;

/** There are more rejects than the job allows. */
public final class TooManyRejects extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<RejectedRow> rows;
    private final long count;

    /**
     * @param rows the first rejects that are in no committed chunk
     * @param count all of the load's rejects so far
     */
    public TooManyRejects(List<RejectedRow> rows, long count) {
        super(null, null, false, false);
        this.rows = List.copyOf(rows);
        this.count = count;
    }

    public List<RejectedRow> rows() {
        return rows;
    }

    public long count() {
        return count;
    }
}
