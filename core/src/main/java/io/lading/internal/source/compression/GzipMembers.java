package io.lading.internal.source.compression;

import io.lading.internal.source.file.BulkStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.ExtraField;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** A gzip file's members. bgzip ends a file with an empty one, so there a cut between two members can be detected. */
final class GzipMembers extends BulkStream {
    /** The id of the header field that bgzip gives each member. */
    private static final String BGZIP = "BC";

    private final GzipCompressorInputStream members;

    GzipMembers(InputStream packed) throws IOException {
        // The JDK's reader takes a damaged second member for the end of the file.
        members = GzipCompressorInputStream.builder()
                .setInputStream(packed)
                .setDecompressConcatenated(true)
                .get();
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        int count = members.read(into, offset, length);
        if (count < 0) {
            GzipParameters last = members.getMetaData();
            ExtraField fields = last.getExtraField();
            if (last.getTrailerISize() != 0 && fields != null && fields.findFirstSubField(BGZIP) != null) {
                throw new IOException("the block with which bgzip ends a file is missing");
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        members.close();
    }
}
