package io.lading.internal.resume;

import io.lading.Counts;
import io.lading.internal.compare.Findings;
import io.lading.internal.compare.Question;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.ledger.Progress;
import io.lading.internal.row.Row;
import io.lading.internal.run.Cargo;
import io.lading.internal.run.Run;
import io.lading.internal.run.Site;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Whether the rows that an earlier run put into the table are still there. */
final class Whereabouts implements Findings {
    /** The verdict on some rows. */
    enum Verdict {
        THERE,
        GONE,
        UNCLEAR
    }

    /** Rows that are in the table as they are, that are there by key alone, and that are not there. */
    record Count(long same, long different, long missing) {
        long all() {
            return same + different + missing;
        }
    }

    private final long[] sameByFile;
    private final long[] differentByFile;
    private final long[] missingByFile;
    private final Site site;
    private final Cargo cargo;

    private Whereabouts(Site site, Cargo cargo) {
        this.site = site;
        this.cargo = cargo;
        sameByFile = new long[cargo.input().sources().size()];
        differentByFile = new long[sameByFile.length];
        missingByFile = new long[sameByFile.length];
    }

    /** Looks for the wanted rows: by key if they have one, else by all their values. */
    static Whereabouts search(Run run, Site site, Cargo cargo, List<String> sortKey, Predicate<Row> wanted) {
        List<String> key = cargo.rowKey();
        List<String> common = cargo.input().commonColumns();
        List<String> columns = cargo.repeatableColumns().stream()
                .filter(column -> key.isEmpty() || key.contains(column) || common.contains(column))
                .toList();
        Question question = new Question(
                cargo.table(),
                key,
                columns,
                cargo.rule().key().isEmpty() ? Question.Winner.FIRST : Question.Winner.LAST,
                false,
                null);
        Whereabouts found = new Whereabouts(site, cargo);
        run.comparison(site.session(), cargo.encoding().sortedBy(sortKey)).run(question, wanted, found);
        return found;
    }

    @Override
    public void same(Row input) {
        sameByFile[input.file()]++;
    }

    @Override
    public void different(Row input, Row stored, String column) {
        differentByFile[input.file()]++;
    }

    @Override
    public void missing(Row input) {
        missingByFile[input.file()]++;
    }

    Count ofFile(int file) {
        return new Count(sameByFile[file], differentByFile[file], missingByFile[file]);
    }

    Count ofAll() {
        return new Count(
                LongStream.of(sameByFile).sum(),
                LongStream.of(differentByFile).sum(),
                LongStream.of(missingByFile).sum());
    }

    /** The verdict on some files' rows, given the load that wrote them. */
    Verdict on(Count count, LoadRecord load, Progress progress) {
        long found = count.same() + count.different();
        Counts done = progress.counts();
        if (count.missing() == 0 || (found > 0 && count.missing() <= progress.turnedAway())) {
            // Rows may be edited after a load. But if not one is as it was written, others have taken their keys.
            boolean supplanted = count.same() == 0
                    && count.different() > done.skipped() + done.rejected()
                    && !cargo.table().triggers().possible();
            return supplanted ? Verdict.UNCLEAR : Verdict.THERE;
        }
        if (cargo.table().triggers().possible() && cargo.rowKey().isEmpty()) {
            // A trigger may have changed the values, so only the count can speak for them.
            boolean counted = load.rowsBefore() >= 0
                    && site.catalog().countRows(cargo.table().name())
                            >= load.rowsBefore() + progress.counts().inserted();
            return counted ? Verdict.THERE : Verdict.UNCLEAR;
        }
        return found == 0 ? Verdict.GONE : Verdict.UNCLEAR;
    }
}
