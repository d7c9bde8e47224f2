package io.lading.internal.ledger;

import static io.lading.internal.ledger.Entries.FILE;
import static io.lading.internal.ledger.Entries.LOAD;
import static io.lading.internal.ledger.Entries.RANGE;
import static io.lading.internal.server.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.lading.StoppedException;
import io.lading.internal.input.InputFile;
import io.lading.internal.ledger.Entries.Entry;
import io.lading.internal.schema.Names;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One table's entries in the ledger. Each method writes in its session's open transaction, if there is one. Where the
 * account can keep no ledger, it remembers nothing.
 */
public final class Ledger {
    public static final String TABLE = Names.OWN_PREFIX + "_ledger";

    private static final int FILES_PER_STATEMENT = 1000;

    private final Session session;
    private final String table;
    private final Entries entries;
    private final boolean available;
    private boolean exists;

    private Ledger(Session session, String table, boolean available, boolean exists) {
        this.session = session;
        this.table = table;
        this.available = available;
        this.exists = exists;
        entries = new Entries(session, table);
    }

    /** Writes nothing. */
    public static Ledger open(Session session, Grants grants, String table) {
        boolean permitted = grants.onTable(TABLE, "SELECT", "INSERT", "UPDATE", "DELETE");
        boolean exists = permitted && new Catalog(session, grants).exists(TABLE);
        return new Ledger(
                session,
                session.facts().tableIdentity(table),
                exists || (permitted && grants.onTable(TABLE, "CREATE")),
                exists);
    }

    /** Looks again, for another load may have made the ledger while this one waited for it. */
    public void refresh(Catalog catalog) {
        exists = exists || (available && catalog.exists(TABLE));
    }

    public boolean isAvailable() {
        return available;
    }

    /** The same entries, through another session. */
    public Ledger on(Session other) {
        return new Ledger(other, table, available, exists);
    }

    /** Another table's entries. */
    public Ledger of(String otherTable) {
        return new Ledger(session, session.facts().tableIdentity(otherTable), available, exists);
    }

    /** Creates the ledger's table if need be, which commits. */
    public void create() {
        if (available && !exists) {
            session.execute(Entries.CREATE);
            exists = true;
        }
    }

    public void begin(LoadRecord load) {
        create();
        save(load);
    }

    public void save(LoadRecord load) {
        write("REPLACE INTO " + TABLE + " VALUES "
                + entries.values(LOAD, load.id(), load.state() != LoadRecord.State.DONE, Bodies.of(load)));
    }

    /** The loads that have not ended, the latest first. */
    public List<LoadRecord> unfinished() {
        return loads("open");
    }

    /** The finished load with this {@code --load-id}. */
    public @Nullable LoadRecord named(String name) {
        return first(loads("NOT open AND " + Entries.member("name") + " = " + literal(name)));
    }

    public @Nullable LoadRecord find(String id) {
        return first(loads(Entries.isOfLoad(id)));
    }

    /** Waits for any commit of the load's that is under way, such as that of a process that was killed. */
    public void awaitCommits(String id) {
        read(rangesOf(id) + " FOR UPDATE");
    }

    public Progress progress(String id) {
        return new Progress(
                read(rangesOf(id)).stream()
                        .map(entry -> Bodies.range(entry.body()))
                        .toList(),
                null);
    }

    private static String rangesOf(String id) {
        return Entries.isOfLoad(id) + " AND entry LIKE '" + RANGE + "%'";
    }

    /** Stretches a range, or adds it if {@code before} holds no rows. It fails if another writer was there first. */
    public void advance(String id, Range before, Range after) {
        if (!available) {
            return;
        }
        String entry = RANGE
                + Fingerprint.of(after.leg().firstFile() + " " + after.after().key() + " "
                        + after.after().position());
        long changed = write(
                before.counts().read() == 0
                        ? "INSERT IGNORE INTO " + TABLE + " VALUES "
                                + entries.values(entry, id, false, Bodies.of(after))
                        : entries.update(
                                Bodies.of(after), Entries.is(entry, id) + " AND body = " + literal(Bodies.of(before))));
        if (changed != 1) {
            throw new StoppedException("Another process moved this load's progress in the ledger.", null);
        }
    }

    /** Records the end of a load. */
    public void finish(LoadRecord load) {
        save(load.in(LoadRecord.State.DONE));
    }

    /** Records the files that a load appends. They count once the load has ended. */
    public void recordFiles(LoadRecord load, List<InputFile> appended) {
        if (!exists) {
            return;
        }
        List<String> names = appended.stream().map(Ledger::fileEntry).distinct().toList();
        for (int first = 0; first < names.size(); first += FILES_PER_STATEMENT) {
            List<String> some = names.subList(first, Math.min(names.size(), first + FILES_PER_STATEMENT));
            write(entries.delete("entry IN (" + literals(some) + ")"));
            write("INSERT INTO " + TABLE + " VALUES "
                    + some.stream()
                            .map(entry -> entries.values(entry, load.id(), false, "{}"))
                            .collect(joining(", ")));
        }
    }

    /** Forgets the loads that are no longer of use. */
    public void prune() {
        if (exists) {
            Retention retention = new Retention(entries);
            retention.surplus().forEach(this::forget);
            retention.expired().forEach(this::forget);
        }
    }

    public void forget(String id) {
        write("DELETE FROM " + TABLE + " WHERE " + Entries.isOfLoad(id));
    }

    /** The id of the load that appended each of these files, by the file's number; only files that one did append. */
    public Map<Integer, String> appendedBy(List<InputFile> files) {
        // Only a file whose size is known to the ledger is read for its fingerprint.
        List<String> sizes =
                files.stream().map(file -> FILE + file.size()).distinct().toList();
        Map<String, String> loadByEntry = new HashMap<>();
        Set<String> knownSizes = new HashSet<>();
        for (Entry entry :
                read("entry LIKE '" + FILE + "%' AND SUBSTRING_INDEX(entry, ':', 2) IN (" + literals(sizes) + ")")) {
            loadByEntry.put(entry.name(), entry.load());
            knownSizes.add(entry.name().substring(0, entry.name().lastIndexOf(':')));
        }
        Map<Integer, String> loads = new TreeMap<>();
        for (int file = 0; file < files.size(); file++) {
            String load = knownSizes.contains(FILE + files.get(file).size())
                    ? loadByEntry.get(fileEntry(files.get(file)))
                    : null;
            if (load != null) {
                loads.put(file, load);
            }
        }
        return loads;
    }

    /** Other tables with an unfinished load that nothing has touched for a day. */
    public List<String> neglectedTables() {
        return exists ? new Retention(entries).neglectedTables() : List.of();
    }

    private List<LoadRecord> loads(String condition) {
        return read("entry = '" + LOAD + "' AND " + condition + " ORDER BY changed_at DESC").stream()
                .map(entry -> Bodies.load(entry.load(), entry.body()))
                .toList();
    }

    private List<Entry> read(String condition) {
        return exists ? entries.read(condition) : List.of();
    }

    private long write(String sql) {
        return exists ? session.execute(sql).rows() : 0;
    }

    private static String fileEntry(InputFile file) {
        return FILE + file.size() + ":" + Fingerprint.of(file);
    }

    private static String literals(List<String> texts) {
        return texts.stream().map(Sql::literal).collect(joining(", "));
    }

    private static @Nullable LoadRecord first(List<LoadRecord> loads) {
        return loads.isEmpty() ? null : loads.get(0);
    }
}
