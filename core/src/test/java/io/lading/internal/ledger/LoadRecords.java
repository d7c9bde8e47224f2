package io.lading.internal.ledger;

import io.lading.Mode;
import java.time.Instant;
import java.util.List;

/** Load records for tests, with a different value in each member. */
public final class LoadRecords {
    private LoadRecords() {}

    public static LoadRecord writing(String id, Mode mode) {
        return new LoadRecord(
                id,
                new LoadRecord.StoredJob("nightly", "it's a label", "settings", Instant.ofEpochSecond(1_700_000_000)),
                new LoadRecord.StoredSource(
                        "orders.csv", List.of("address", "first row"), List.of("12:content"), List.of("repeated")),
                new LoadRecord.StoredPlan(mode, true, List.of("id"), List.of("KEY `k` (`n`)"), List.of()),
                new LoadRecord.Owner("process", "/rejects"),
                LoadRecord.Progress.atStart(7));
    }
}
