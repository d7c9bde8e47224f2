package io.lading.internal.ledger;

import io.lading.Counts;
import io.lading.Mode;
import java.time.Instant;
import java.util.List;

/** The JSON in the ledger's {@code body} column. docs/reference/ledger.md describes it. */
final class EntryJson {
    private EntryJson() {}

    static String of(LoadRecord load) {
        return new FlatJson()
                .put("run", load.run())
                .put("state", load.state().name())
                .put("name", load.name())
                .put("label", load.label())
                .put("meaning", load.meaning())
                .put("traces", load.traces())
                .put("contents", load.contents())
                .put("repeats", load.repeats())
                .put("seal", load.seal())
                .put("input", load.input())
                .put("started", load.started().getEpochSecond())
                .put("mode", load.route().mode().name())
                .put("work_table", load.route().workTable() ? 1 : 0)
                .put("sort_key", load.route().sortKey())
                .put("later_indexes", load.route().laterIndexes())
                .put("rejects_folder", load.rejectsFolder())
                .put("rows_before", load.rowsBefore())
                .put("removed", load.removed())
                .toString();
    }

    static LoadRecord load(String id, String body) {
        FlatJson json = FlatJson.parse(body);
        return new LoadRecord(
                id,
                json.text("run"),
                LoadRecord.State.valueOf(json.text("state")),
                json.text("name"),
                json.text("label"),
                json.text("meaning"),
                json.texts("traces"),
                json.has("contents") ? json.texts("contents") : List.of(),
                json.texts("repeats"),
                json.text("seal"),
                json.text("input"),
                Instant.ofEpochSecond(json.number("started")),
                new LoadRecord.Route(
                        Mode.valueOf(json.text("mode")),
                        json.number("work_table") == 1,
                        json.texts("sort_key"),
                        json.texts("later_indexes")),
                json.text("rejects_folder"),
                json.number("rows_before"),
                json.number("removed"));
    }

    static String of(CommittedRange range) {
        Counts counts = range.counts();
        return new FlatJson()
                .put("first_file", range.leg().firstFile())
                .put("end_file", range.leg().endFile())
                .put("after_key", range.after().key())
                .put("after_position", range.after().position())
                .put("through_key", range.through().key())
                .put("through_position", range.through().position())
                .put("digest", range.digest().ordered())
                .put("sum", range.digest().sum())
                .put("inserted", counts.inserted())
                .put("updated", counts.updated())
                .put("deleted", counts.deleted())
                .put("skipped", counts.skipped())
                .put("rejected", counts.rejected())
                .put("turned_away", range.turnedAway())
                .toString();
    }

    static CommittedRange range(String body) {
        FlatJson json = FlatJson.parse(body);
        return new CommittedRange(
                new FileRange((int) json.number("first_file"), (int) json.number("end_file")),
                new RowPosition(json.text("after_key"), json.number("after_position")),
                new RowPosition(json.text("through_key"), json.number("through_position")),
                new RowDigest(json.number("digest"), json.number("sum")),
                new Counts(
                        json.number("inserted"),
                        json.number("updated"),
                        json.number("deleted"),
                        json.number("skipped"),
                        json.number("rejected")),
                json.number("turned_away"));
    }
}
