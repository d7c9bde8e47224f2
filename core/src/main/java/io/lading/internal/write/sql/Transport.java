package io.lading.internal.write.sql;

import io.lading.internal.row.RowLayout;
import io.lading.internal.server.Procedure;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import io.lading.internal.server.UpdateResult;
import io.lading.internal.value.WireBuffer;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends slices to a table by {@code LOAD DATA}, INSERT or the bulk protocol, and insists that they arrive whole. */
final class Transport {
    /** Under this many rows, INSERT saves a round trip, and gives the server's reasons as errors. */
    private static final int FEW_ROWS = 32;

    /** From here on, what the bulk protocol saves outweighs its extra round trips. */
    private static final int MANY_ROWS = 2000;

    private static final int STATEMENT_BYTES = 1 << 20;

    /** The most warnings that an answer can count, and the largest block of ids that the server reserves. */
    private static final int MOST_COUNTED = 65_535;

    /** A proxy's "unknown command", and the servers' ways to say that LOCAL is off. No row has been asked for by then. */
    private static final Set<Integer> LOCAL_REFUSED = Set.of(1047, 1148, 1235, 3948, 4166);

    private final StrictExecutor strictly;
    private final Table table;
    private final WireBuffer packet = new WireBuffer(0);
    private final @Nullable ServerFile serverFile;
    private final TransportLog log;
    private boolean localWorks;

    Transport(Session session, WriteTarget destination) {
        serverFile = destination.serverFile();
        log = destination.sendLog();
        localWorks = session.facts().localInfile();
        strictly = new StrictExecutor(session);
        table = destination.table();
    }

    /** Returns the server's count: the rows sent, less those that IGNORE skipped, plus those that REPLACE deleted. */
    long toTable(String name, Slice slice, InsertTarget.Duplicates duplicates) {
        String procedure = Procedure.behind(table);
        if (procedure != null) {
            log.add(TransportLog.CALL);
            return new ProcedureTransport(strictly, procedure).send(slice);
        }
        RowLayout shape = slice.shape();
        List<String> names = shape.names();
        InsertTarget heading = new InsertTarget(name, names, null, duplicates);
        // LOAD DATA forgives, without a word on MySQL, a missing value and what a trigger gets wrong.
        if (names.isEmpty() || table.triggers() == Table.Presence.YES || !canInsert(shape)) {
            return insert(heading, slice);
        }
        if (duplicates != InsertTarget.Duplicates.IGNORE && !getsIds(shape)) {
            return suitsBulk(heading, slice) ? sendInBulk(heading, slice) : send(heading, slice);
        }
        // LOAD DATA reserves ids in blocks of 1, 2, 4 and so on, and wastes what is left of the last.
        long rows = 0;
        int from = 0;
        while (from < slice.size()) {
            int rest = slice.size() - from;
            int size = rest < 2 * FEW_ROWS ? rest : Math.min(MOST_COUNTED, Integer.highestOneBit(rest + 1) - 1);
            Slice part = slice.part(from, from + size);
            rows += serverFile == null && size == rest && size < 2 * FEW_ROWS && fitsPacket(part)
                    ? insert(heading, part)
                    : send(heading, part);
            from += size;
        }
        return rows;
    }

    /** Only a work table is sure to have no trigger or foreign key, with which the protocol is untried. */
    private boolean suitsBulk(InsertTarget heading, Slice slice) {
        if (slice.size() < MANY_ROWS
                || heading.duplicates() != InsertTarget.Duplicates.REFUSE
                || heading.table().equals(table.name())
                || serverFile != null
                || strictly.packetBytes() < 4L * BinaryRows.PACKET_BYTES
                || !strictly.session().offersBulk()
                || !BinaryRows.canCarry(slice.shape())) {
            return false;
        }
        return slice.largestRowBytes() < BinaryRows.PACKET_BYTES;
    }

    private long sendInBulk(InsertTarget heading, Slice slice) {
        Session session = strictly.session();
        log.add(TransportLog.BULK_INSERT);
        return confirm(
                heading,
                slice.size(),
                StrictExecutor.blaming(
                        () -> session.bulk(BinaryRows.statement(heading), new BinaryRows(slice, packet))));
    }

    /** Whether the server assigns ids to rows of this shape. */
    boolean getsIds(RowLayout shape) {
        return table.assignsIds(shape.names());
    }

    /** Whether rows of this shape have a value for each column that needs one. */
    boolean canInsert(RowLayout shape) {
        Set<String> names = Set.copyOf(shape.names());
        return table.columns().stream().allMatch(column -> column.hasDefault() || names.contains(column.name()));
    }

    long send(InsertTarget heading, Slice slice) {
        boolean few = serverFile == null && slice.size() < FEW_ROWS && fitsPacket(slice);
        UpdateResult answer = few ? null : loadData(heading, slice, 0);
        return answer == null ? insert(heading, slice) : confirm(heading, slice.size(), answer);
    }

    /** Null if LOAD DATA is not to be had, which may show only when it is tried. */
    private @Nullable UpdateResult loadData(InsertTarget heading, Slice slice, int firstNumber) {
        if (serverFile == null && !localWorks) {
            return null;
        }
        try {
            UpdateResult answer = StrictExecutor.blaming(
                    () -> LoadData.send(strictly.session(), serverFile, heading, slice, firstNumber));
            log.add(TransportLog.LOAD_DATA);
            return answer;
        } catch (ServerException e) {
            if (serverFile != null || !LOCAL_REFUSED.contains(e.code())) {
                throw e;
            }
            localWorks = false;
            return null;
        }
    }

    /** Whether each row would fit a statement even if every byte were escaped. */
    boolean fitsPacket(Slice slice) {
        return slice.largestRowBytes() <= strictly.packetBytes() / 4;
    }

    private long insert(InsertTarget heading, Slice slice) {
        InsertText text = new InsertText(heading, slice.shape());
        long rows = 0;
        int from = 0;
        while (from < slice.size()) {
            int next = text.fill(slice, from, Math.min(STATEMENT_BYTES, strictly.packetBytes()));
            String statement = text.statement();
            Slice part = slice.part(from, next);
            int first = from;
            rows += confirm(
                    heading,
                    part.size(),
                    StrictExecutor.blaming(() -> insertOrStream(heading, statement, part, first)));
            from = next;
        }
        return rows;
    }

    private UpdateResult insertOrStream(InsertTarget heading, String statement, Slice part, int firstNumber) {
        if (strictly.fits(statement)) {
            log.add(TransportLog.BATCHED_INSERT);
            return strictly.session().execute(statement);
        }
        boolean lacksValue = heading.numberColumn() == null && !canInsert(part.shape());
        UpdateResult answer = lacksValue ? null : loadData(heading, part, firstNumber);
        if (answer == null) {
            throw strictly.tooLarge();
        }
        return answer;
    }

    private long confirm(InsertTarget heading, int sent, UpdateResult answer) {
        if (heading.duplicates() == InsertTarget.Duplicates.IGNORE) {
            requireOnlyDuplicates(sent, answer);
            return answer.rows();
        }
        long rows = strictly.clean(answer);
        if (heading.duplicates() == InsertTarget.Duplicates.REPLACE ? rows < sent : rows != sent) {
            throw SliceRefusedException.needsSmallerSlice();
        }
        return rows;
    }

    /** Each skipped row raises one warning, so a table that can refuse nothing else needs no list of them. */
    private void requireOnlyDuplicates(int sent, UpdateResult answer) {
        long skipped = sent - answer.rows();
        if (answer.warningCount() == skipped && (skipped == 0 || (skipped < MOST_COUNTED && !table.hasRules()))) {
            return;
        }
        List<Session.Warning> warnings = strictly.session().warnings();
        for (Session.Warning warning : warnings) {
            if (warning.code() != ServerException.DUPLICATE_KEY
                    && !StrictExecutor.ABOUT_SERVER.contains(warning.code())) {
                throw new SliceRefusedException(warning.code(), warning.text());
            }
        }
        long duplicates = warnings.stream()
                .filter(warning -> warning.code() == ServerException.DUPLICATE_KEY)
                .count();
        if (duplicates != skipped || warnings.size() != answer.warningCount() || warnings.size() == MOST_COUNTED) {
            throw SliceRefusedException.needsSmallerSlice();
        }
    }
}
