package io.lading.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.RefusedException;
import io.lading.Step;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.load.prepare.InputPasses;
import io.lading.internal.load.prepare.InputRows;
import io.lading.internal.load.prepare.PartOpener;
import io.lading.internal.load.prepare.PreparedInput;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.TypeInference;
import io.lading.internal.server.Queries;
import io.lading.internal.server.Session;
import io.lading.internal.server.Table;
import io.lading.internal.source.BatchIterator;
import io.lading.internal.value.infer.ColumnInference;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import io.lading.spi.SourcePart;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has a cluster make the passes over the input, and keep the checked rows where they are. One thread uses it. */
final class ClusterPasses implements InputPasses {
    private record InferredColumns(Map<String, ColumnInference> byColumn) implements Serializable {}

    /** All that the kept rows depend on, beyond what the cluster's own do. */
    private record RowsKey(Table table, List<String> sortKey) {}

    private final LoadContext context;
    private final SerializableOptions options;
    private final ClusterSource source;
    private final Set<ReplanReason> replans = EnumSet.noneOf(ReplanReason.class);
    private @Nullable PartOpener opener;
    private Map<String, ColumnInference> types = Map.of();
    private @Nullable CheckedClusterRows checked;
    private PreparedInput.@Nullable EncodingKey checkedKey;
    private @Nullable ClusterRows rows;
    private @Nullable RowsKey rowsKey;

    ClusterPasses(LoadContext context, SerializableOptions options, ClusterSource source) {
        this.context = context;
        this.options = options;
        this.source = source;
    }

    @Override
    public List<RowReader> open(PartOpener latest) {
        opener = latest;
        return context.files().stream()
                .map(file -> latest.open(file, context.job()))
                .toList();
    }

    @Override
    public boolean canSample() {
        return false;
    }

    @Override
    public Map<String, ColumnInference> inferTypes(MappedInput input) {
        if (!types.keySet().containsAll(input.columns())) {
            types = inferOnCluster(input);
        }
        return types;
    }

    @Override
    public boolean fitsIn(long bytes, long rowCount, PreparedInput input, Session session) {
        CheckedClusterRows all = checked(input, session);
        return all.valueBytes() <= bytes && all.rows() <= rowCount;
    }

    @Override
    public InputRows checkAndSort(PreparedInput input, List<String> sortKey, Session session) {
        CheckedClusterRows all = checked(input, session);
        RowsKey key = new RowsKey(input.table(), sortKey);
        if (rows == null || !key.equals(rowsKey)) {
            dropRows();
            rows = new ClusterRows(context, input, all, !sortKey.isEmpty());
            rowsKey = key;
        }
        return rows;
    }

    /** The cluster has checked the rows anyway, to count them for the plan. */
    @Override
    public InputRows withoutChecking(PreparedInput input, Session session) {
        return checkAndSort(input, List.of(), session);
    }

    /** The rows as the cluster has checked them, with any key that a plan could sort by. */
    private CheckedClusterRows checked(PreparedInput input, Session session) {
        PreparedInput.EncodingKey key = input.encodingKey();
        if (checked == null || !key.equals(checkedKey)) {
            close();
            List<String> sortKey = input.rule().key().isEmpty()
                    ? input.table().primaryKey()
                    : input.rule().key();
            context.listener().step(Step.CHECKING, 0);
            checked = check(
                    input.encoding()
                            .sortedBy(input.mapped().commonColumns().containsAll(sortKey) ? sortKey : List.of()),
                    input.types().byColumn(),
                    session);
            checkedKey = key;
        }
        return checked;
    }

    /** Whether no earlier attempt has shown that the cluster cannot write these rows. */
    boolean mayWrite() {
        return !replans.contains(ReplanReason.STRATEGY_FAILED) && !replans.contains(ReplanReason.ORDER_MATTERS);
    }

    @Override
    public void beforeReplan(ReplanReason reason) {
        replans.add(reason);
        if (reason == ReplanReason.SOURCE_CHANGED) {
            context.listener()
                    .say("The cluster lost rows, and they came out otherwise when it made them again. Starting over.");
            close();
        }
    }

    @Override
    public void dropRows() {
        if (rows != null) {
            rows.close();
            rows = null;
        }
    }

    @Override
    public void close() {
        dropRows();
        if (checked != null) {
            checked.close();
            checked = null;
        }
    }

    /** What every cell looks like, by column. */
    private Map<String, ColumnInference> inferOnCluster(MappedInput input) {
        ValueSettings values = context.job().values();
        SerializableOptions given = options;
        SerializableMapping feeding = SerializableMapping.of(input);
        TypeInference all = new TypeInference(input, values);
        read(
                        input,
                        (share, file, rows) -> PacketIterator.of(List.of(
                                TaskResult.guard(() -> survey(feeding.input(file, rows.get(), 1), given)))))
                .fetchAll()
                .forEach(reply ->
                        all.absorb(TaskResult.open(reply, InferredColumns.class).byColumn()));
        return all.surveys();
    }

    private static byte[] survey(MappedInput share, SerializableOptions orders) {
        TypeInference surveyor = new TypeInference(share, orders.job().values());
        try (BatchIterator batches = new BatchIterator(share.sources().get(0), PartitionEncoder.BATCH_BYTES)) {
            for (RowBatch batch = batches.next(); batch != null; batch = batches.next()) {
                surveyor.add(share, 0, batch);
            }
        }
        return TaskResult.of(new InferredColumns(surveyor.surveys()));
    }

    /** Has every row checked and encoded, and kept where it is. */
    private CheckedClusterRows check(RowEncoding encoding, Map<String, ColumnInference> surveys, Queries server) {
        SerializableEncoding recipe = SerializableEncoding.of(options, encoding, surveys, server);
        PacketDataset kept = read(
                        encoding.input(), (share, file, rows) -> new PartitionEncoder(share, file, recipe, rows))
                .keep();
        try {
            List<PartitionSummary> summaries =
                    kept.map((share, parcels) -> () -> nextReply(parcels)).fetchAll().stream()
                            .map(reply -> TaskResult.open(reply, PartitionSummary.class))
                            .toList();
            CheckedClusterRows manifest = new CheckedClusterRows(recipe, kept, summaries, source.numbersEachShare());
            for (PartitionSummary summary : summaries) {
                SourcePart file = encoding.input().sources().get(summary.file).part();
                manifest.tally().passedOver(file.name(), Objects.requireNonNullElse(source.notes(file), summary.notes));
            }
            return manifest;
        } catch (RuntimeException e) {
            kept.release();
            throw e;
        }
    }

    private static byte @Nullable [] nextReply(PacketIterator parcels) {
        byte[] parcel = parcels.next();
        while (parcel != null && !RowPacket.holdsObject(parcel)) {
            parcel = parcels.next();
        }
        return parcel;
    }

    private PacketDataset read(MappedInput input, ClusterSource.Reader reader) {
        PacketDataset parcels = source.read(input.files(), requireNonNull(opener), reader);
        if (parcels.shares() > RowPacket.MOST_SHARES / 2) {
            throw new RefusedException("The input has " + parcels.shares() + " partitions, and Lading's limit is "
                    + RowPacket.MOST_SHARES / 2 + ".");
        }
        return parcels;
    }
}
