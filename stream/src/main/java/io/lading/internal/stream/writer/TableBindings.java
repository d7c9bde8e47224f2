package io.lading.internal.stream.writer;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.internal.job.ColumnSettings;
import io.lading.internal.mapping.MergeRule;
import io.lading.internal.mapping.SqlNames;
import io.lading.internal.mapping.evolve.Evolution;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.server.Column;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.Sql;
import io.lading.internal.server.Table;
import io.lading.internal.value.TableDesign;
import io.lading.internal.write.table.Ddl;
import io.lading.stream.spi.ChangeEvent;
import io.lading.stream.spi.RowChange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tables of a stream: reads them, and creates and widens them where that is allowed. One thread uses it. */
final class TableBindings {
    /** In a table's comment. Its types come from the first events only, so it may widen without being told to. */
    private static final String OWN_MARK = "Made by a Lading stream, which widens its columns as events need.";

    /** An index or trigger that someone adds changes what may be reordered. */
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(10);

    /** Live events follow hard on an ALTER that was made for them, and there is time to look. */
    private static final Duration TRUSTED_WHEN_LIVE = Duration.ofMillis(500);

    private record Known(TableBinding fit, long checkedNanos) {}

    private final StreamJob job;
    private final ReconnectingSession link;
    private final Runnable drain;
    private final Consumer<String> note;
    private final Map<String, Known> byName = new HashMap<>();
    private final Map<String, TableBinding> byIdentity = new HashMap<>();

    /** @param drain returns once no row that was encoded for an earlier form of a table is left to write */
    TableBindings(StreamJob job, ReconnectingSession link, Runnable drain, Consumer<String> note) {
        this.job = job;
        this.link = link;
        this.drain = drain;
        this.note = note;
    }

    /**
     * The fit for the first of some events, which are all of one table; null if there is no table, and no write to make
     * it from.
     *
     * @param since how fresh the knowledge of the table must be, as of {@link System#nanoTime}
     */
    @Nullable
    TableBinding fit(String name, Supplier<List<ChangeEvent>> upcoming, long since) {
        Known known = byName.get(name);
        if (known != null && known.checkedNanos() - since >= 0) {
            return known.fit();
        }
        SqlNames.table(name, List.of());
        return link.retryingOnce(() -> {
            Table now = link.catalog().readForAdding(name);
            if (known != null && now != null && isSame(known.fit(), now)) {
                byName.put(name, new Known(known.fit(), System.nanoTime()));
                return known.fit();
            }
            return now != null || create(name, upcoming.get()) ? read(name, upcoming.get()) : null;
        });
    }

    /** Has each table read anew. No row that was encoded so far may be left to write. */
    void forget() {
        byName.clear();
        byIdentity.clear();
    }

    boolean mayHoldEqualRows(String name) {
        List<String> key = job.columns().key();
        Table table = key.isEmpty() || job.allows(StreamRisk.DUPLICATE_KEYS)
                ? null
                : link.retryingOnce(() -> link.catalog().read(name));
        return table != null
                && !MergeRule.of(MergeRule.Effect.UPDATE, KeyChoice.choose(job, table, List.of()))
                        .keyIsUnique(table);
    }

    static long usualFreshness(boolean backlog) {
        return System.nanoTime() - (backlog ? TRUSTED_FOR : TRUSTED_WHEN_LIVE).toNanos();
    }

    private static boolean isSame(TableBinding fit, Table now) {
        return !fit.isWornOut()
                && now.triggers() == fit.table.triggers()
                // A view's own definition stays the same when the table behind it is altered.
                && now.columns().equals(fit.table.columns())
                && now.definition().essence().equals(fit.table.definition().essence());
    }

    private TableBinding read(String name, List<ChangeEvent> events) {
        Table table = link.catalog().read(name);
        if (table == null) {
            throw missing(name);
        }
        if (!table.transactional()) {
            throw new RefusedException("The engine of table " + name + " cannot roll back, so its rows cannot commit"
                    + " with the stream's position. Run: ALTER TABLE " + Sql.quote(name) + " ENGINE=InnoDB;");
        }
        String identity = link.session().facts().tableIdentity(name);
        TableBinding fit = byIdentity.get(identity);
        if (fit == null || !isSame(fit, table)) {
            if (fit != null) {
                drain.run();
                TableBinding stale = fit;
                byName.values().removeIf(known -> known.fit() == stale);
            }
            fit = new TableBinding(job, link.session(), link.grants(), table, keyFields(events));
            byIdentity.put(identity, fit);
            caution(fit);
        }
        byName.put(name, new Known(fit, System.nanoTime()));
        return fit;
    }

    private void caution(TableBinding fit) {
        if (!fit.rule.key().isEmpty() && !fit.destination.keyIsIndexed()) {
            note.accept(
                    "No index of table " + fit.table.name() + " finds its key, so each batch reads the whole table.");
        }
        fit.table.columns().stream()
                .filter(Column::generated)
                .forEach(column -> note.accept("The server computes column \"" + column.name() + "\" of table "
                        + fit.table.name() + ", so a field of that name is passed over."));
    }

    private static List<String> keyFields(List<ChangeEvent> events) {
        return events.stream()
                .map(ChangeEvent::keyFields)
                .filter(fields -> !fields.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private boolean create(String name, List<ChangeEvent> events) {
        if (!job.create()) {
            throw missing(name);
        }
        if (events.get(0).changes().stream().noneMatch(change -> change.kind() == RowChange.Kind.WRITE)) {
            return false;
        }
        ColumnSettings settings = job.columns();
        List<String> key = KeyChoice.forNewTable(job, name, keyFields(events));
        UntypedFieldCheck.require(job, name, null, key, events);
        boolean keyless = KeyChoice.sourceHasNone(job, key, events.get(0));
        TableDesign design = new NewColumns(job, null, events)
                .design(key, !keyless, settings.indexes(), link.session().flavor())
                .commented((settings.tableComment() + " " + OWN_MARK).strip(), settings.comments())
                .collatedAsDatabase(link.session());
        try {
            link.session().execute(design.createSql(name));
            note.accept("Created table " + name + ".");
            if (keyless) {
                note.accept("Table " + name + " has no primary key, since its source seems to have none and may hold"
                        + " equal rows. If the key is unique there, add one, so that a repeated event adds no row.");
            }
            if (events.get(0).changes().get(0).row().fields().stream().allMatch(field -> field.sqlType() == null)) {
                note.accept(
                        "The events name no types, so their strings get text columns, even those that spell dates. --source-type says what they are.");
            }
        } catch (ServerException e) {
            // Another task of the stream may have been first.
            if (e.code() != ServerException.TABLE_EXISTS) {
                throw e;
            }
        }
        return true;
    }

    private LadingException missing(String name) {
        return new RefusedException(
                "There is no table " + name + " in " + job.target().name() + ". Create it, or let the stream do so.");
    }

    /** Alters a table so that these events fit it, as far as that is allowed and would help. */
    TableBinding grow(TableBinding fit, List<ChangeEvent> events) {
        if (!job.evolve() && !fit.table.definition().sql().contains(OWN_MARK)) {
            return fit;
        }
        String name = fit.table.name();
        return link.retryingOnce(() -> {
            if (evolution(fit.table, events).statement() == null) {
                return fit;
            }
            drain.run();
            if (job.evolve()) {
                UntypedFieldCheck.require(job, name, fit.table, List.of(), events);
            }
            // Another task may have widened a column further meanwhile, and MODIFY would narrow it again.
            return link.alone(name, () -> {
                Evolution evolution = evolution(read(name, events).table, events);
                if (evolution.statement() != null) {
                    Ddl.patiently(link.session(), evolution.statement());
                    evolution.notes().forEach(change -> note.accept("Table " + name + ": " + change));
                }
                return read(name, events);
            });
        });
    }

    private Evolution evolution(Table table, List<ChangeEvent> events) {
        Session session = link.session();
        List<Column> added = job.evolve()
                ? new NewColumns(job, table, events)
                        .design(List.of(), true, List.of(), session.flavor())
                        .columns()
                : List.of();
        return Evolution.of(table, added, job.values().round(), (columns, measure) -> {
            RowEncoding widest = TableBinding.encoding(job, session, columns, List.of());
            EventEncoder encoder =
                    new EventEncoder(job, table.with(columns), widest, KeyChoice.choose(job, table, keyFields(events)));
            RowBlock rows = new RowBlock(0);
            Row view = new Row();
            for (ChangeEvent event : events) {
                encoder.encode(event, rows);
            }
            for (int index = 0; index < rows.count(); index++) {
                measure.accept(widest.shapes(), rows.get(index, view));
            }
        });
    }
}
