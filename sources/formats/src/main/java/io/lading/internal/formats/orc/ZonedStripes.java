package io.lading.internal.formats.orc;

import io.lading.internal.source.typed.UnreadableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.TimeZone;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;

/** Names UTC in the stripes of old files that name no zone, where the library would take the JVM's. */
final class ZonedStripes implements DataReader {
    private final DataReader stripes;
    private final Runnable onMissingZone;

    ZonedStripes(DataReader stripes, Runnable onMissingZone) {
        this.stripes = stripes;
        this.onMissingZone = onMissingZone;
    }

    @Override
    public OrcProto.StripeFooter readStripeFooter(StripeInformation stripe) throws IOException {
        OrcProto.StripeFooter footer = stripes.readStripeFooter(stripe);
        String zone = footer.getWriterTimezone();
        if (zone.isEmpty()) {
            onMissingZone.run();
            return footer.toBuilder().setWriterTimezone("UTC").build();
        }
        // For a name that it does not know, Java gives GMT.
        if (!zone.equals("GMT") && TimeZone.getTimeZone(zone).getID().equals("GMT")) {
            throw new UnreadableException("its writer's time zone is one that this Java does not know");
        }
        return footer;
    }

    @Override
    public void open() throws IOException {
        stripes.open();
    }

    @Override
    public BufferChunkList readFileData(BufferChunkList range, boolean direct) throws IOException {
        return stripes.readFileData(range, direct);
    }

    @Override
    public boolean isTrackingDiskRanges() {
        return stripes.isTrackingDiskRanges();
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still requires it.
    public void releaseBuffer(ByteBuffer buffer) {
        stripes.releaseBuffer(buffer);
    }

    @Override
    public void releaseAllBuffers() {
        stripes.releaseAllBuffers();
    }

    @Override
    public InStream.StreamOptions getCompressionOptions() {
        return stripes.getCompressionOptions();
    }

    @Override
    public DataReader clone() {
        return new ZonedStripes(stripes.clone(), onMissingZone);
    }

    @Override
    public void close() throws IOException {
        stripes.close();
    }
}
