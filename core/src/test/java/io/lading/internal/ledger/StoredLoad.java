package io.lading.internal.ledger;

import static io.lading.internal.ledger.StoredLoad.KillPoint.AFTER_DROP;
import static io.lading.internal.ledger.StoredLoad.KillPoint.AFTER_RENAME;
import static io.lading.internal.ledger.StoredLoad.KillPoint.BEFORE_DROP;
import static io.lading.internal.ledger.StoredLoad.KillPoint.BEFORE_RENAME;
import static io.lading.internal.ledger.StoredLoad.KillPoint.DONE;
import static io.lading.internal.ledger.StoredLoad.KillPoint.REMOVING;
import static io.lading.internal.ledger.StoredLoad.KillPoint.WRITING;
import static java.util.stream.Collectors.joining;

import io.lading.harness.LadingRunner;
import io.lading.testkit.FaultProxy.Moment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A load that a release was killed in, at each of its kill points. The stored states hold hashes of its files and
 * options, so do not change a load: add another, and record it with {@link StoredLoadRecorder}.
 *
 * @param mode a {@code --mode}, or {@code repeat} for an append with {@code --repeat}
 * @param manyOptions whether it has a bad row and gives the options that the ledger hashes, or leaves the defaults
 */
record StoredLoad(String mode, Start start, boolean manyOptions, List<KillPoint> killPoints) {
    /** The table before the load. */
    enum Start {
        NEW,
        EMPTY,
        FILLED
    }

    /** The statement at which the process is killed. */
    enum KillPoint {
        WRITING(Moment.AFTER, 2, "COMMIT"),
        REMOVING(Moment.AFTER, 1, "DELETE(?!.*_lading_ledger).*`t`"),
        BEFORE_RENAME(Moment.BEFORE, 1, "RENAME"),
        AFTER_RENAME(Moment.AFTER, 1, "RENAME"),
        BEFORE_DROP(Moment.BEFORE, 1, "DROP TABLE `_lading_old"),
        AFTER_DROP(Moment.AFTER, 1, "DROP TABLE `_lading_old"),
        /** Not killed. */
        DONE(Moment.BEFORE, 0, "");

        final Moment moment;
        final int nth;
        final String pattern;

        KillPoint(Moment moment, int nth, String pattern) {
            this.moment = moment;
            this.nth = nth;
            this.pattern = pattern;
        }
    }

    static final List<Integer> IDS = List.of(7, 3, 9, 1, 8, 2, 6, 4, 5);
    static final String BAD_ROW = "10;'n;10';someday;1,5;x";

    static final List<StoredLoad> ALL = Stream.of(false, true)
            .flatMap(many -> Stream.of(
                    new StoredLoad("append", Start.NEW, many, WRITING, BEFORE_RENAME, AFTER_RENAME, DONE),
                    new StoredLoad("append", Start.EMPTY, many, BEFORE_RENAME, AFTER_RENAME, BEFORE_DROP, AFTER_DROP),
                    new StoredLoad("append", Start.FILLED, many, WRITING, DONE),
                    new StoredLoad("repeat", Start.NEW, many, BEFORE_RENAME, AFTER_RENAME),
                    new StoredLoad("repeat", Start.EMPTY, many, WRITING, AFTER_RENAME, AFTER_DROP),
                    new StoredLoad("repeat", Start.FILLED, many, WRITING),
                    new StoredLoad("overwrite", Start.FILLED, many, WRITING, BEFORE_RENAME, AFTER_RENAME, BEFORE_DROP),
                    new StoredLoad("sync", Start.NEW, many, WRITING, AFTER_RENAME),
                    new StoredLoad("sync", Start.FILLED, many, WRITING, REMOVING)))
            .toList();

    StoredLoad(String mode, Start start, boolean manyOptions, KillPoint... killPoints) {
        this(mode, start, manyOptions, List.of(killPoints));
    }

    /** Appends have no key, so that a row that is loaded twice is there twice. */
    boolean appends() {
        return mode.equals("append") || mode.equals("repeat");
    }

    /** The statements that make the table. A filled one has rows 3 and 20. */
    String[] setUp() {
        String create = "CREATE TABLE t (id INT" + (appends() ? "" : " PRIMARY KEY")
                + ", name VARCHAR(9), day DATE, price DECIMAL(6,2), origin VARCHAR(9), KEY (day))";
        return switch (start) {
            case NEW -> new String[0];
            case EMPTY -> new String[] {create};
            case FILLED -> new String[] {create, "INSERT INTO t (id, name) VALUES (3, 'old'), (20, 'old')"};
        };
    }

    /** Writes the input, a folder of two files, and returns its path. */
    String writeInput(LadingRunner lading) {
        lading.file("in/a.csv", text(IDS.subList(0, 5), manyOptions));
        lading.file("in/b.csv", text(IDS.subList(5, IDS.size()), false));
        return lading.folder().resolve("in").toString();
    }

    private String text(List<Integer> ids, boolean withBadRow) {
        if (!manyOptions) {
            return ids.stream()
                    .map(id -> "%1$d,n;%1$d,2024-02-0%1$d,%2$s,shop\n".formatted(id, id == 4 ? "" : id + ".50"))
                    .collect(joining("", "id,name,day,price,origin\n", ""));
        }
        return ids.stream()
                .map(id -> "%1$d;'n;%1$d';0%1$d.02.2024;%2$s;x\n".formatted(id, id == 4 ? "-" : id + ",50"))
                .collect(joining("", "Export\nnr;name;day;price;unused\n" + (withBadRow ? BAD_ROW + "\n" : ""), ""));
    }

    String[] options(LadingRunner lading) {
        String options =
                "--table t --chunk-rows 3 --threads 1 " + (mode.equals("repeat") ? "--repeat" : "--mode " + mode);
        options += start == Start.NEW && !appends() ? " --key id" : "";
        if (manyOptions) {
            options += " --format csv --delimiter ; --quote ' --encoding UTF-8 --header --skip-lines 1 --map id=nr"
                    + " --exclude unused --set origin=shop --null=- --date-format day=dd.MM.yyyy --decimal-mark ,"
                    + " --time-zone Europe/Berlin --label nightly --max-rejects 1";
        }
        if (manyOptions && start == Start.NEW) {
            options += " --type day=DATE --index day --comment name=Who --comment day=When --table-comment Sales";
        }
        List<String> words = new ArrayList<>(List.of(options.split(" ", -1)));
        if (manyOptions) {
            words.addAll(List.of("--rejects", lading.folder().resolve("rejects").toString()));
        }
        return words.toArray(new String[0]);
    }

    /** The table after the load, by id and name. */
    List<String> expectedRows() {
        List<String> rows = new ArrayList<>(IDS.stream()
                .sorted()
                .map(id -> "%1$d|n;%1$d|2024-02-0%1$d|%2$s|shop".formatted(id, id == 4 ? null : id + ".50"))
                .toList());
        if (appends() && start == Start.FILLED) {
            rows.add(3, "3|old|null|null|null");
            rows.add("20|old|null|null|null");
        }
        return rows;
    }

    /** The name of the resource that holds its states. */
    @Override
    public String toString() {
        return mode + "-" + start.name().toLowerCase(Locale.ROOT) + (manyOptions ? "-options" : "");
    }
}
