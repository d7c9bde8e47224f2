package io.lading.internal.cluster;

import io.lading.internal.job.ReplanReason;
import io.lading.internal.ledger.RowDigest;
import io.lading.internal.row.Row;
import io.lading.internal.row.RowEncoding;
import io.lading.internal.row.RowLayout;
import io.lading.internal.row.RowStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetched rows, numbered as if one process had read them all, and compared at the end with what was checked. */
final class FetchedRows implements RowStream {
    private final PacketIterator parcels;
    private final List<PartitionSummary> shares;
    private final RowEncoding encoding;
    private final boolean withKeys;
    private final boolean rejectsOnly;
    private final long[] rowsBefore;
    private final long[] rows;
    private final long[] hashes;
    private final long wanted;
    private final Row view = new Row();
    private byte[] parcel = {};
    private int next;
    private int share = -1;
    private int[] shapes = {};
    private long count;

    FetchedRows(
            PacketIterator parcels,
            List<PartitionSummary> shares,
            RowEncoding encoding,
            boolean numbersEachShare,
            boolean withKeys,
            boolean rejectsOnly) {
        this.parcels = parcels;
        this.shares = shares;
        this.encoding = encoding;
        this.withKeys = withKeys;
        this.rejectsOnly = rejectsOnly;
        rowsBefore = new long[shares.size()];
        for (int later = 1; numbersEachShare && later < shares.size(); later++) {
            rowsBefore[later] = rowsBefore[later - 1] + shares.get(later - 1).rows;
        }
        rows = new long[shares.size()];
        hashes = new long[shares.size()];
        wanted = shares.stream().mapToLong(this::wantedOf).sum();
    }

    static int number(PartitionSummary.Form form, RowEncoding encoding) {
        return encoding.shapes()
                .numberOf(new RowLayout(
                        form.operation(), encoding.shape(form.columns()).codecs()));
    }

    private long wantedOf(PartitionSummary summary) {
        return rejectsOnly ? summary.badRows : summary.rows;
    }

    @Override
    public @Nullable Row next() {
        if (next == parcel.length && !nextParcel()) {
            requireSameRows();
            return null;
        }
        next = view.at(parcel, next).end();
        int shape = view.shape();
        if (shape >= shapes.length) {
            throw ReplanReason.SOURCE_CHANGED.exception();
        }
        rows[share]++;
        count++;
        hashes[share] += shape == Row.REJECTED ? 0 : RowDigest.hash(view);
        view.renumber(shape == Row.REJECTED ? shape : shapes[shape], rowsBefore[share]);
        return withKeys ? view : view.dropKey();
    }

    private boolean nextParcel() {
        byte[] fetched = parcels.next();
        if (fetched == null) {
            return false;
        }
        parcel = fetched;
        next = RowPacket.HEADER_BYTES;
        if (RowPacket.share(parcel) != share) {
            share = RowPacket.share(parcel);
            shapes = shares.get(share).forms.stream()
                    .mapToInt(form -> number(form, encoding))
                    .toArray();
        }
        return true;
    }

    private void requireSameRows() {
        for (int each = 0; each < shares.size(); each++) {
            if (rows[each] != wantedOf(shares.get(each)) || (!rejectsOnly && hashes[each] != shares.get(each).hash)) {
                throw ReplanReason.SOURCE_CHANGED.exception();
            }
        }
    }

    @Override
    public double share() {
        return wanted == 0 ? 1 : Math.min(1, (double) count / wanted);
    }

    @Override
    public void close() {
        parcels.close();
    }
}
