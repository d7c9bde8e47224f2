package io.lading.internal.cluster;

import static java.util.Objects.requireNonNull;

import io.lading.Options;
import io.lading.RefusedException;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.row.MappedInput;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.TypeInference;
import io.lading.internal.server.Queries;
import io.lading.internal.source.BatchIterator;
import io.lading.internal.value.ColumnInference;
import io.lading.spi.InputFile;
import io.lading.spi.RowBatch;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A load's use of a cluster. One thread uses it. */
public final class ClusterLoad {
    /** What the cluster's own rules add to the job's. */
    public enum Terms {
        NONE,
        /** Nothing is loaded into a table that exists once the load has its turn. */
        NEW_TABLE_ONLY,
        /** A load id that the ledger knows is not loaded again, whatever has become of its rows. */
        ONCE_FOR_GOOD
    }

    private final Terms terms;
    private final SerializableOptions orders;
    private final ClusterSource origin;
    private @Nullable Opening opening;

    private record Surveys(Map<String, ColumnInference> byColumn) implements Serializable {}

    /** Takes the options that the job was made from. */
    public ClusterLoad(Options options, ClusterSource origin, Terms terms) {
        this.terms = terms;
        orders = SerializableOptions.of(options);
        this.origin = origin;
    }

    public Terms terms() {
        return terms;
    }

    /** A sentence if the cluster cannot read these files. */
    public @Nullable String reach(List<InputFile> files) {
        return origin.reach(files);
    }

    /** How the sources of the next inputs were opened. */
    public void opensWith(Opening latest) {
        opening = latest;
    }

    /** What every cell looks like, by column. */
    public Map<String, ColumnInference> survey(MappedInput input, ValueSettings values) {
        SerializableOptions given = orders;
        SerializableMapping feeding = SerializableMapping.of(input);
        TypeInference all = new TypeInference(input, values);
        read(
                        input,
                        (share, file, rows) -> PacketIterator.of(List.of(
                                TaskResult.guard(() -> survey(feeding.input(file, rows.get(), 1), given)))))
                .fetchAll()
                .forEach(reply ->
                        all.absorb(TaskResult.open(reply, Surveys.class).byColumn()));
        return all.surveys();
    }

    private static byte[] survey(MappedInput share, SerializableOptions orders) {
        TypeInference surveyor = new TypeInference(share, orders.job().values());
        try (BatchIterator batches = new BatchIterator(share.sources().get(0), PartitionEncoder.BATCH_BYTES)) {
            for (RowBatch batch = batches.next(); batch != null; batch = batches.next()) {
                surveyor.add(share, 0, batch);
            }
        }
        return TaskResult.of(new Surveys(surveyor.surveys()));
    }

    /** Has every row checked and encoded, and kept where it is. */
    public CheckedClusterRows check(RowEncoding encoding, Map<String, ColumnInference> surveys, Queries server) {
        SerializableEncoding recipe = SerializableEncoding.of(orders, encoding, surveys, server);
        PacketDataset kept = read(
                        encoding.input(), (share, file, rows) -> new PartitionEncoder(share, file, recipe, rows))
                .keep();
        try {
            List<PartitionSummary> summaries =
                    kept.map((share, parcels) -> () -> nextReply(parcels)).fetchAll().stream()
                            .map(reply -> TaskResult.open(reply, PartitionSummary.class))
                            .toList();
            CheckedClusterRows manifest = new CheckedClusterRows(recipe, kept, summaries, origin.numbersEachShare());
            for (PartitionSummary summary : summaries) {
                InputFile file = encoding.input().sources().get(summary.file).file();
                manifest.tally().passedOver(file.name(), Objects.requireNonNullElse(origin.notes(file), summary.notes));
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
        PacketDataset parcels = origin.read(input.files(), requireNonNull(opening), reader);
        if (parcels.shares() > RowPacket.MOST_SHARES / 2) {
            throw new RefusedException("The input has " + parcels.shares() + " partitions, and Lading's limit is "
                    + RowPacket.MOST_SHARES / 2 + ".");
        }
        return parcels;
    }
}
