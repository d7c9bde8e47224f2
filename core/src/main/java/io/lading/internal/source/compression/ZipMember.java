package io.lading.internal.source.compression;

import io.lading.RefusedException;
import io.lading.internal.source.file.BulkStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;

/** A file in a zip archive. It knows where its bytes lie, so that reading it does not read the directory again. */
public final class ZipMember {
    private static final String ZIP = "zip";
    private static final int END_RECORD_BYTES = 22;
    private static final int END_RECORD_SIGNATURE = 0x504B0506;
    private static final int MAX_COMMENT_BYTES = 0xFFFF;

    private final ZipArchiveEntry entry;

    private ZipMember(ZipArchiveEntry entry) {
        this.entry = entry;
    }

    /** An archive's files, in their stored order. */
    public static List<ZipMember> list(String archiveName, SeekableByteChannel archive) throws IOException {
        if (!endsWithEndRecord(archive)) {
            throw DecompressingStream.damaged(archiveName, ZIP, "it does not end with its directory", null);
        }
        try (ZipFile zip = ZipFile.builder().setSeekableByteChannel(archive).get()) {
            if (zip.getFirstLocalFileHeaderOffset() > 0) {
                throw new IOException("its directory covers only its last part");
            }
            List<ZipMember> members = new ArrayList<>();
            for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
                if (!entry.isDirectory()) {
                    members.add(new ZipMember(entry));
                }
            }
            return members;
        } catch (IOException | IllegalArgumentException e) {
            Throwable reason = e.getCause() == null ? e : e.getCause();
            throw DecompressingStream.damaged(archiveName, ZIP, String.valueOf(reason.getMessage()), e);
        }
    }

    /** The library would also accept the directory of an archive that is stored inside a cut-off one. */
    private static boolean endsWithEndRecord(SeekableByteChannel archive) throws IOException {
        archive.position(Math.max(0, archive.size() - END_RECORD_BYTES - MAX_COMMENT_BYTES));
        ByteBuffer end = ByteBuffer.wrap(Channels.newInputStream(archive).readAllBytes());
        for (int comment = 0; comment + END_RECORD_BYTES <= end.limit(); comment++) {
            int record = end.limit() - comment - END_RECORD_BYTES;
            if (end.getInt(record) == END_RECORD_SIGNATURE
                    && Character.reverseBytes(end.getChar(record + END_RECORD_BYTES - 2)) == comment) {
                return true;
            }
        }
        return false;
    }

    /** With slashes between its folders. */
    public String path() {
        return entry.getName();
    }

    /** When unpacked. */
    public long size() {
        return entry.getSize();
    }

    /** Its content, which is checked against its length and checksum. Closing it closes {@code archive}. */
    public InputStream open(String name, SeekableByteChannel archive) throws IOException {
        InputStream stored = new Stored(archive.position(entry.getDataOffset()), entry.getCompressedSize());
        return new DecompressingStream(name, ZIP, stored, packed -> new CheckedZipEntry(decoder(name, packed), entry));
    }

    private InputStream decoder(String name, InputStream packed) throws IOException {
        if (entry.getGeneralPurposeBit().usesEncryption() || entry.isUnixSymlink()) {
            String what = entry.isUnixSymlink() ? "a link" : "encrypted";
            throw new RefusedException(name + " is " + what + ". Unpack the archive first.");
        }
        ZipMethod method = ZipMethod.getMethodByCode(entry.getMethod());
        return switch (method == null ? ZipMethod.UNKNOWN : method) {
            case STORED -> packed;
            case DEFLATED ->
                new InflaterInputStream(packed, new Inflater(true), 64 << 10) {
                    @Override
                    public void close() {
                        inf.end();
                    }
                };
            // Windows uses this for large files.
            case ENHANCED_DEFLATED -> new Deflate64CompressorInputStream(packed);
            case BZIP2 -> Decompressors.open(Compression.BZIP2, packed);
            case XZ -> Decompressors.open(Compression.XZ, packed);
            case ZSTD -> Decompressors.open(Compression.ZSTANDARD, packed);
            default ->
                throw new RefusedException(name + " is packed by zip method " + entry.getMethod()
                        + ", which Lading does not read. Unpack the archive first.");
        };
    }

    private static final class Stored extends BulkStream {
        private final SeekableByteChannel archive;
        private long left;

        Stored(SeekableByteChannel archive, long length) {
            this.archive = archive;
            left = length;
        }

        @Override
        protected int readSome(byte[] into, int offset, int length) throws IOException {
            int count = left == 0 ? -1 : archive.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, left)));
            left -= Math.max(0, count);
            return count;
        }

        @Override
        public void close() throws IOException {
            archive.close();
        }
    }
}
