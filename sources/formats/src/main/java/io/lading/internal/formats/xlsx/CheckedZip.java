package io.lading.internal.formats.xlsx;

import io.lading.internal.formats.RandomAccessInput;
import io.lading.internal.source.compression.CheckedZipEntry;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.spi.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;

/** A workbook's archive, whose entries are held to their stated sizes and checksums. */
final class CheckedZip extends ZipFileZipEntrySource {
    private static final long MAX_UNPACKED_BYTES = 4L << 30;
    /** POI reads the parts that list other parts whole. */
    private static final long MAX_LISTING_BYTES = 16 << 20;

    private CheckedZip(ZipFile zip) {
        super(zip);
    }

    static CheckedZip open(InputFile file) throws IOException {
        RandomAccessInput bytes = new RandomAccessInput(file);
        try {
            ZipFile zip = ZipFile.builder()
                    .setSeekableByteChannel(bytes)
                    .setIgnoreLocalFileHeader(true)
                    .get();
            long total = 0;
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                total += Math.min(entry.getSize(), MAX_UNPACKED_BYTES + 1);
                TypedFileLimits.checkBytes(total, MAX_UNPACKED_BYTES, "it unpacks to");
                String name = entry.getName();
                if (name.endsWith(".rels") || name.startsWith("[") || name.startsWith("docProps/core")) {
                    TypedFileLimits.checkBytes(entry.getSize(), MAX_LISTING_BYTES, "a list of its parts takes");
                }
            }
            return new CheckedZip(zip);
        } catch (IOException | RuntimeException e) {
            bytes.close();
            throw e;
        }
    }

    @Override
    public InputStream getInputStream(ZipArchiveEntry entry) throws IOException {
        return new CheckedZipEntry(super.getInputStream(entry), entry);
    }
}
