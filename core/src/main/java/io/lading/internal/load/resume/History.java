package io.lading.internal.load.resume;

import static java.util.Objects.requireNonNull;

import io.lading.Mode;
import io.lading.RefusedException;
import io.lading.internal.cluster.ClusterLoad;
import io.lading.internal.job.WriteSettings;
import io.lading.internal.ledger.AppendedFiles;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.Fingerprint;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.load.prepare.Cargo;
import io.lading.internal.load.prepare.Run;
import io.lading.internal.load.prepare.Site;
import io.lading.spi.InputFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What earlier loads into the table mean for this one. It writes nothing. */
public record History(Run run, Site site) {
    /** The finished load that {@code --load-id} names, unless its rows have plainly gone. */
    @Nullable
    public LoadRecord named() {
        WriteSettings writing = run.job().writing();
        String name = writing.loadId();
        LoadRecord load = name == null || writing.again() ? null : site.ledger().named(name);
        if (load == null || halfShown().stream().anyMatch(later -> later.name().equals(name))) {
            return null;
        }
        boolean gone = run.terms() != ClusterLoad.Terms.ONCE_FOR_GOOD
                && site.ledger().progress(load.id()).counts().inserted() > 0
                && (!site.catalog().exists(run.table()) || site.catalog().isEmpty(run.table()));
        return gone ? null : load;
    }

    /** Whether the input is the very one that a load appended, so that its rows can be looked for. */
    public boolean wasAppendedBy(LoadRecord load) {
        Map<Integer, AppendedFiles.Append> loads =
                site.ledger().appendedFiles(run.job()).find(run.files());
        return run.job().writing().mode() == Mode.APPEND
                && run.terms() != ClusterLoad.Terms.ONCE_FOR_GOOD
                && loads.size() == run.files().size()
                && loads.values().stream().allMatch(append -> append.loadId().equals(load.id()));
    }

    /** The files whose rows were appended before and are still in the table, each with the load that did it. */
    public Map<Integer, LoadRecord> appended(Cargo cargo) {
        WriteSettings writing = run.job().writing();
        return writing.mode() != Mode.APPEND || writing.again() || writing.loadId() != null
                ? Map.of()
                : stillThere(cargo);
    }

    /** The same, whatever the options say. */
    public Map<Integer, LoadRecord> stillThere(Cargo cargo) {
        Map<Integer, AppendedFiles.Append> appends = cargo.isNew()
                ? Map.of()
                : site.ledger().appendedFiles(run.job()).find(cargo.input().files());
        Map<Integer, LoadRecord> known = recorded(cargo, appends);
        if (known.isEmpty() || site.catalog().isEmpty(run.table())) {
            return Map.of();
        }
        if (run.job().sqoop().procedure() != null) {
            // What a call did cannot be looked for, so the ledger's word stands.
            return known;
        }
        List<Integer> files = List.copyOf(known.keySet());
        Cargo knownFiles = cargo.with(cargo.input().withFiles(files));
        RowSearch search = new RowSearch(site.session(), knownFiles);
        RowSearch.Result rows = search.run(run.comparison(site.session(), knownFiles.encoding()), row -> true);
        Map<String, CommittedRanges> progress = new HashMap<>();
        for (int searched = 0; searched < files.size(); searched++) {
            int file = files.get(searched);
            LoadRecord load = requireNonNull(known.get(file));
            RowSearch.Count count = rows.byFile().get(searched);
            boolean sameOptions = hasSameOptions(requireNonNull(appends.get(file)), load, cargo);
            switch (AppendedRows.judge(
                    search,
                    count,
                    load,
                    progress.computeIfAbsent(load.id(), site.ledger()::progress),
                    sameOptions,
                    () -> site.catalog().countRows(run.table()))) {
                case THERE -> {}
                case GONE -> {
                    requireSameZone(load, cargo, file);
                    if (sameOptions
                            && !search.hasKey()
                            && requireNonNull(appends.get(file)).options() == AppendedFiles.Options.UNRECORDED) {
                        requireTooFewRows(load, cargo, file);
                    }
                    known.remove(file);
                }
                case UNCLEAR ->
                    throw new RefusedException(cargo.input().fileName(file) + " was loaded into table " + run.table()
                            + " on " + load.started() + (sameOptions ? "" : " with other options") + ", but "
                            + (count.all() - count.same()) + " of its "
                            + count.all()
                            + " rows are no longer there as they were. --again loads all of it once more;"
                            + " --mode ignore adds the rows whose keys are missing.");
            }
        }
        return known;
    }

    /** The first release read some files otherwise, so rows that are not found by their values may yet be there. */
    private void requireTooFewRows(LoadRecord load, Cargo cargo, int file) {
        if (site.catalog().countRows(run.table())
                >= site.ledger().progress(load.id()).counts().inserted()) {
            throw new RefusedException(
                    "An earlier release of Lading loaded " + cargo.input().fileName(file) + " into table " + run.table()
                            + " on " + load.started()
                            + ". Its rows are not there as this release reads them, but may be there as that one did. If they are gone, --again loads it once more.");
        }
    }

    /** Rows whose times were read as UTC look gone to a search in the server's zone. */
    private void requireSameZone(LoadRecord load, Cargo cargo, int file) {
        if (run.job().values().givenZone() == null && cargo.wasInUtc(load.meaning(), run.job())) {
            throw new RefusedException(
                    cargo.input().fileName(file) + " was loaded into table " + run.table() + " on " + load.started()
                            + " with its times read as UTC, and they are now read in the server's time zone."
                            + " Give --time-zone UTC to look for those rows, or --again to load all of it once more.");
        }
    }

    private boolean hasSameOptions(AppendedFiles.Append append, LoadRecord load, Cargo cargo) {
        Collection<String> constants = run.job().columns().constants().values();
        return switch (append.options()) {
            case SAME -> true;
            case OTHER -> false;
            case UNRECORDED ->
                constants.isEmpty()
                        || (!constants.contains("@file") && load.meaning().equals(cargo.meaning(run.job())));
        };
    }

    /** The files that a finished load appended, unless a later one is in the middle of appending them again. */
    private Map<Integer, LoadRecord> recorded(Cargo cargo, Map<Integer, AppendedFiles.Append> appends) {
        List<InputFile> files = cargo.input().files();
        Map<String, Optional<LoadRecord>> loads = new HashMap<>();
        Map<Integer, LoadRecord> known = new TreeMap<>();
        appends.forEach((file, append) -> loads.computeIfAbsent(
                        append.loadId(), id -> Optional.ofNullable(site.ledger().find(id)))
                .filter(load -> load.state() == LoadRecord.State.DONE)
                .ifPresent(load -> known.put(file, load)));
        for (LoadRecord later : known.isEmpty() ? List.<LoadRecord>of() : halfShown()) {
            Set<String> repeated = Set.copyOf(later.repeats());
            known.keySet().removeIf(file -> repeated.contains(Fingerprint.of(files.get(file))));
        }
        return known;
    }

    /** The unfinished loads of which some rows are in the table. */
    private List<LoadRecord> halfShown() {
        return site.ledger().unfinished().stream()
                .filter(load -> !load.route().workTable()
                        && !site.ledger().progress(load.id()).isEmpty())
                .toList();
    }

    /** The unfinished load that this one looks like a rerun of. */
    @Nullable
    public LoadRecord unfinished(Cargo cargo) {
        String name = run.job().writing().loadId();
        List<LoadRecord> loads = site.ledger().unfinished();
        Set<String> traces = loads.isEmpty() ? Set.of() : Set.copyOf(Traces.of(cargo.input()));
        Predicate<LoadRecord> isNamed = load -> name != null && !load.name().isEmpty();
        return loads.stream()
                .filter(load -> isNamed.test(load) ? load.name().equals(name) : Traces.meet(load, traces))
                .findFirst()
                .or(() -> (loads.isEmpty() ? loads : halfShown())
                        .stream()
                                .filter(load -> !isNamed.test(load) && Traces.sharesFile(load, cargo.input()))
                                .findFirst())
                .orElse(null);
    }
}
