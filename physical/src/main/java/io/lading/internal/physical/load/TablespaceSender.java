package io.lading.internal.physical.load;

import static io.lading.internal.server.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lading.Counts;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Step;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.WorkerPool;
import io.lading.internal.ledger.CommittedRange;
import io.lading.internal.ledger.CommittedRanges;
import io.lading.internal.ledger.FileRange;
import io.lading.internal.ledger.LoadRecord;
import io.lading.internal.ledger.RowPosition;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.context.Resources;
import io.lading.internal.load.context.TargetConnection;
import io.lading.internal.load.plan.WriteRequest;
import io.lading.internal.load.strategy.RowSender;
import io.lading.internal.physical.build.BuildRequest;
import io.lading.internal.physical.build.BuiltTablespace;
import io.lading.internal.physical.build.RepeatedKeyRows;
import io.lading.internal.physical.build.TablespaceBuilder;
import io.lading.internal.physical.value.IndexKeyEncoders;
import io.lading.internal.physical.value.StoredRowEncoders;
import io.lading.internal.physical.value.UnprovableException;
import io.lading.internal.physical.verify.MalformedTablespaceException;
import io.lading.internal.physical.verify.TablespaceVerifier;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.catalog.Table;
import io.lading.internal.server.catalog.TableDefinition;
import io.lading.internal.write.sql.TransportLog;
import io.lading.internal.write.table.Ddl;
import io.lading.internal.write.table.WorkTable;
import io.lading.support.DiskFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills an empty work table by building its file. {@link #fill} lists the steps. The ledger gets the rows only after
 * the last, so a run that follows a kill finds no progress, and drops the work table in whatever state it is.
 */
final class TablespaceSender implements RowSender {
    /** Fewer rows are counted in the time that another connection takes to open. */
    private static final long MIN_ROWS_FOR_SECOND_CONNECTION = 100_000;

    private final WriteRequest request;
    private final LoadContext context;
    private final TargetConnection target;
    private final Session session;
    private final WorkTable work;
    private Counts counts;
    private List<String> notes = List.of();
    private @Nullable AcceptedRows lastPass;

    TablespaceSender(WriteRequest request) {
        this.request = request;
        context = request.context();
        target = request.target();
        session = target.session();
        work = target.workTable();
        counts = request.resume().committed().counts();
    }

    @Override
    public Counts send(String tableName, LoadRecord load) {
        CommittedRanges committed = request.resume().committed();
        if (committed.reachesEnd()) {
            return counts;
        }
        if (!committed.isEmpty()) {
            // A file cannot go on from rows that went by SQL.
            work.drop();
            target.ledger().forget(load.id());
            request.rejects().discard();
            throw ReplanReason.CANNOT_RESUME.exception();
        }
        request.rows().fetch();
        try {
            fill(readWorkTable(), load);
            return counts;
        } catch (UnprovableException e) {
            throw replanBySql(String.valueOf(e.getMessage()));
        } catch (ServerException e) {
            if (e.explained().kind() != LadingException.Kind.REFUSED) {
                throw e;
            }
            throw replanBySql(
                    "the server refused a step of the import (" + e.text().replace(work.name(), context.table()) + ")");
        }
    }

    /** The load's record stays, so that the next attempt finds this one's rejects and discards them. */
    private ReplanException replanBySql(String reason) {
        context.listener().say("Table " + context.table() + " is loaded by SQL instead, because " + reason + ".");
        work.drop();
        return ReplanReason.FILE_UNPROVEN.exception(reason);
    }

    private void fill(Table table, LoadRecord load) {
        UnprovableIndexes later = UnprovableIndexes.of(table, session.flavor());
        BuiltTablespace built = buildAndImport(table, later);
        try (RepeatedKeyRows repeatedKeys = built.repeatedKeys()) {
            // MySQL forgets in a crash the counter that an import gave it.
            work.continueIdsOf(table);
            prove(later.isEmpty() ? table : readWorkTable(), built.rows());
            addIndexes(later, table.definition());
            LeftOutRows leftOut = new LeftOutRows(request, repeatedKeys);
            Counts all = Counts.ofInserted(built.rows()).plus(leftOut.send(work.name(), requireNonNull(lastPass)));
            record(load, all, leftOut.refusedWithFreeKey());
            request.transports().add(TransportLog.IMPORT);
            request.transports().setConnections(1);
            notes = later.sentences();
        }
    }

    /** Starts over without an index whose order turns out to be unprovable. */
    private BuiltTablespace buildAndImport(Table table, UnprovableIndexes later) {
        StoredRowEncoders rowEncoders = new StoredRowEncoders(
                session,
                work.name(),
                table.columns(),
                request.input().encoding().layouts());
        IndexKeyEncoders keyEncoders = new IndexKeyEncoders(session);
        while (true) {
            prepareTemplate(later);
            try (StagedTablespace file = StagedTablespace.exportFrom(session, work.name(), table.columns())) {
                Path part = file.createPart();
                BuiltTablespace built = TablespaceBuilder.build(
                        new BuildRequest(
                                file.template(), this::openRows, rowEncoders, keyEncoders, context.resources()),
                        part);
                verifyAndImport(table, file, part, built);
                return built;
            } catch (UnprovableException e) {
                if (e.index() == null || !later.add(e.index(), String.valueOf(e.getMessage()))) {
                    throw e;
                }
            }
        }
    }

    /** An ALTER in place leaves freed pages and hidden columns in the file, so a table that had one is made anew. */
    private void prepareTemplate(UnprovableIndexes later) {
        if (later.isEmpty()
                && !target.destination().isPrivate()
                && request.input().table().parents().isEmpty()) {
            return;
        }
        List<TableDefinition.IndexClause> present =
                TableDefinition.read(session, work.name()).secondaryIndexes();
        Ddl.alter(
                session,
                work.name(),
                "ALTER TABLE " + quote(work.name()) + " "
                        + later.leftOut().stream()
                                .filter(present::contains)
                                .map(index -> "DROP KEY " + quote(index.name()) + ", ")
                                .collect(joining())
                        + "FORCE, ALGORITHM=COPY");
    }

    private AcceptedRows openRows() {
        lastPass = new AcceptedRows(request);
        return lastPass;
    }

    private void verifyAndImport(Table table, StagedTablespace file, Path part, BuiltTablespace built) {
        try {
            new LeftOutRows(request, built.repeatedKeys()).requireOrderIsImmaterial(table);
            context.listener().step(Step.VERIFYING_FILE, 0);
            verify(part, built);
            WorkerPool.requireRunning();
            context.listener().step(Step.IMPORTING_FILE, 0);
            target.lock().requireHeld();
            // DISCARD would silently remove them.
            if (!target.catalog().isEmpty(work.name())) {
                throw new UnprovableException("someone else has written to its work table");
            }
            new TablespaceImport(session, work.name()).run(file, built.cfg());
        } catch (RuntimeException e) {
            built.repeatedKeys().close();
            throw e;
        }
    }

    private void verify(Path file, BuiltTablespace built) {
        try {
            TablespaceVerifier.verify(
                    file,
                    built.cfg(),
                    session.flavor(),
                    built.rows(),
                    context.resources().readers());
        } catch (MalformedTablespaceException e) {
            throw new UnprovableException("the file that Lading built is malformed (" + e.getMessage() + ")");
        } catch (IOException e) {
            WorkerPool.requireRunning();
            throw DiskFailure.of("the table's file", file, e, null);
        }
    }

    private void prove(Table imported, long rows) {
        context.listener().step(Step.CHECKING_TABLE, 0);
        Resources resources = context.resources();
        int extra = resources.takeExtraConnections(rows < MIN_ROWS_FOR_SECOND_CONNECTION ? 0 : 1);
        try (Session spare = extra == 0 ? null : target.sessions().openSpare()) {
            new ImportedTableProof(imported, rows).require(session, spare);
        } finally {
            resources.giveBackExtraConnections(extra);
        }
    }

    private void addIndexes(UnprovableIndexes later, TableDefinition wanted) {
        if (!later.isEmpty()) {
            context.listener().step(Step.BUILDING_INDEXES, 0);
            try {
                work.addIndexes(later.clauses());
            } catch (ReplanException duplicate) {
                throw new UnprovableException("two rows have the same value in a unique index");
            }
        }
        if (!TableDefinition.read(session, work.name()).isCopyOf(wanted)) {
            throw new UnprovableException("it would not have ended with its very definition");
        }
    }

    private void record(LoadRecord load, Counts all, long refusedWithFreeKey) {
        AcceptedRows pass = requireNonNull(lastPass);
        if (all.read() != pass.read()) {
            throw new IllegalStateException(pass.read() + " rows were read, but " + all + " are accounted for");
        }
        target.lock().requireHeld();
        CommittedRange none = CommittedRange.atStartOf(
                new FileRange(0, request.input().mapped().readers().size()));
        target.ledger().advance(load.id(), none, none.plus(RowPosition.END, pass.digest(), all, refusedWithFreeKey, 0));
        counts = all;
    }

    private Table readWorkTable() {
        return target.catalog().readPrivate(work.name(), work.name());
    }

    @Override
    public Counts counts() {
        return counts;
    }

    @Override
    public List<Message> notes() {
        return notes.stream().map(note -> Message.of(note)).toList();
    }
}
