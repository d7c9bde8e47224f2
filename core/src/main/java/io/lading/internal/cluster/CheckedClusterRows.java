package io.lading.internal.cluster;

import io.lading.Counts;
import io.lading.internal.job.ReplanReason;
import io.lading.internal.ledger.ClusterPartLog;
import io.lading.internal.load.plan.Plan;
import io.lading.internal.row.PassCounts;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowBlock;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowStream;
import io.lading.internal.server.login.SerializableLogin;
import io.lading.internal.write.sql.WriteTarget;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A load's rows, which a cluster has checked and keeps: what they came to, and the ways to get them to the table. */
public final class CheckedClusterRows implements AutoCloseable {
    private static final int MOST_ROUNDS = 3;

    private final SerializableEncoding recipe;
    private final PacketDataset kept;
    private final List<PartitionSummary> shares;
    private final boolean numbersEachShare;
    private final PassCounts tally = new PassCounts();

    CheckedClusterRows(
            SerializableEncoding recipe, PacketDataset kept, List<PartitionSummary> shares, boolean numbersEachShare) {
        this.recipe = recipe;
        this.kept = kept;
        this.shares = shares;
        this.numbersEachShare = numbersEachShare;
        shares.forEach(share -> tally.add(share.tally));
    }

    public long rows() {
        return shares.stream().mapToLong(share -> share.rows).sum();
    }

    public long badRows() {
        return shares.stream().mapToLong(share -> share.badRows).sum();
    }

    /** The size of the rows' values in the wire form. */
    public long valueBytes() {
        return shares.stream().mapToLong(share -> share.valueBytes).sum();
    }

    public PassCounts tally() {
        return tally;
    }

    /** The shapes that rows have, by their numbers in {@code encoding}. */
    public BitSet shapes(RowEncoding encoding) {
        BitSet seen = new BitSet();
        for (PartitionSummary share : shares) {
            share.shapesSeen.stream().forEach(shape -> seen.set(FetchedRows.number(share.forms.get(shape), encoding)));
        }
        return seen;
    }

    /**
     * Brings every row here, in the input's order. The stream signals {@link ReplanReason#SOURCE_CHANGED} if they are not
     * those that were checked, so nothing may be done with them before its end.
     */
    public RowStream fetch(RowEncoding encoding, boolean withKeys) {
        long[] bytes = shares.stream().mapToLong(share -> share.bytes).toArray();
        return new FetchedRows(
                new PacketFetcher(rowParcels(), bytes), shares, encoding, numbersEachShare, withKeys, false);
    }

    /** The same with only the rows that Lading refused. */
    public RowStream fetchRejects(RowEncoding encoding) {
        long[] bytes = shares.stream().mapToLong(share -> share.badBytes).toArray();
        PacketDataset rejects = rowParcels().map((share, parcels) -> () -> nextRejects(share, parcels));
        return new FetchedRows(new PacketFetcher(rejects, bytes), shares, encoding, numbersEachShare, false, true);
    }

    private static byte @Nullable [] nextRejects(int share, PacketIterator parcels) {
        RowBlock rejects = new RowBlock(0);
        while (rejects.count() == 0) {
            byte[] parcel = parcels.next();
            if (parcel == null) {
                return null;
            }
            RowPacket.eachRow(parcel, row -> {
                if (row.shape() == Row.REJECTED) {
                    rejects.add(row);
                }
            });
        }
        return RowPacket.of(share, rejects);
    }

    private PacketDataset rowParcels() {
        return kept.map((share, parcels) -> () -> {
            byte[] parcel = parcels.next();
            return parcel == null || RowPacket.holdsObject(parcel) ? null : parcel;
        });
    }

    /**
     * Has the cluster write the good rows to a work table, in parts that each hold all the rows of their keys.
     *
     * @param told hears why the cluster could not
     * @return null if it could not, and the work table is of no use
     */
    public @Nullable Counts write(
            SerializableLogin login,
            WriteTarget destination,
            ClusterPartLog parts,
            Plan.ChunkPlan plan,
            Consumer<String> told) {
        boolean sorts = !KeyRanges.ascend(shares);
        long[] bytes = shares.stream().mapToLong(share -> share.bytes).toArray();
        PacketDataset inParts = sorts
                ? KeyRanges.of(shares, plan.connections()).regroup(rowParcels())
                : SizePartitioner.forWriting(rowParcels(), bytes);
        WriteTask consignment = new WriteTask(login, recipe, destination, parts, sorts, plan.bytes());
        parts.open();
        for (int round = 1; ; round++) {
            List<PartWriter.Trouble> troubles = inParts.deliver(consignment, plan.connections());
            if (troubles.isEmpty()) {
                break;
            }
            if (round == MOST_ROUNDS || troubles.stream().anyMatch(trouble -> !trouble.mayPass())) {
                told.accept(troubles.get(0).sentence());
                return null;
            }
        }
        ClusterPartLog.Written written = parts.close();
        if (written.counts().read() != rows() - badRows()
                || written.hash()
                        != shares.stream().mapToLong(share -> share.hash).sum()) {
            throw ReplanReason.SOURCE_CHANGED.exception();
        }
        return written.counts();
    }

    @Override
    public void close() {
        kept.release();
    }
}
