package io.lading.internal.formats.parquet;

import static java.util.Objects.requireNonNull;

import io.lading.internal.formats.RandomAccessInput;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.UnreadableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A column chunk's pages, fetched one by one. The library's own file reader would hold a whole row group. */
final class ColumnChunkPages implements PageReader {
    private static final int MIN_BUFFER_BYTES = 4096;

    private final ColumnMetaData chunk;
    private final CompressionCodec codec;
    private final ColumnChunkStream stream;
    private final AtomicLong heldBytes;
    private @Nullable PageHeader ahead;
    private int lastPageBytes;

    /** @param heldBytes counts the pages that all columns of the row group have in memory */
    ColumnChunkPages(RandomAccessInput file, ColumnChunk column, int readAheadBytes, AtomicLong heldBytes) {
        if (column.isSetFile_path() && !column.file_path.isEmpty()) {
            throw new UnreadableException("it only describes rows that are in other files");
        }
        this.heldBytes = heldBytes;
        chunk = requireNonNull(column.meta_data);
        codec = requireNonNull(chunk.codec);
        long dictionary = chunk.dictionary_page_offset;
        long data = chunk.data_page_offset;
        stream = new ColumnChunkStream(
                file, dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data, (int)
                        Math.max(MIN_BUFFER_BYTES, Math.min(readAheadBytes, chunk.total_compressed_size)));
    }

    @Override
    public long getTotalValueCount() {
        return chunk.num_values;
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        try {
            PageHeader header = Util.readPageHeader(stream);
            if (header.type != PageType.DICTIONARY_PAGE) {
                ahead = header;
                return null;
            }
            BytesInput bytes = unpack(codec, body(header), 0, header.uncompressed_page_size);
            // A dictionary stays beside the pages that follow.
            lastPageBytes = 0;
            int entries = header.dictionary_page_header.num_values;
            if (entries > bytes.size() * Byte.SIZE) {
                throw new IOException("a dictionary has more entries than fit in it");
            }
            return new DictionaryPage(bytes, entries, encoding(header.dictionary_page_header.encoding));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public DataPage readPage() {
        try {
            while (true) {
                PageHeader header = ahead == null ? Util.readPageHeader(stream) : ahead;
                ahead = null;
                byte[] body = body(header);
                if (header.type == PageType.DATA_PAGE && header.data_page_header.num_values != 0) {
                    return versionOne(header.data_page_header, body, header.uncompressed_page_size);
                } else if (header.type == PageType.DATA_PAGE_V2 && header.data_page_header_v2.num_values != 0) {
                    return versionTwo(header.data_page_header_v2, body, header.uncompressed_page_size);
                } else if (header.type == PageType.DICTIONARY_PAGE) {
                    throw new IOException("a dictionary is out of place");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] body(PageHeader header) throws IOException {
        int size = Math.max(header.uncompressed_page_size, header.compressed_page_size);
        TypedFileLimits.checkBytes(size, TypedFileLimits.MAX_BLOCK_BYTES, "a page takes");
        TypedFileLimits.checkBytes(
                heldBytes.addAndGet((long) size - lastPageBytes),
                TypedFileLimits.MAX_HELD_BYTES,
                "the pages of one row take");
        lastPageBytes = size;
        byte[] body = stream.readFully(header.compressed_page_size);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(body);
            if ((int) checksum.getValue() != header.crc) {
                throw new IOException("a page fails its checksum");
            }
        }
        return body;
    }

    private DataPage versionOne(DataPageHeader page, byte[] body, int size) throws IOException {
        return new DataPageV1(
                unpack(codec, body, 0, size),
                page.num_values,
                size,
                null,
                encoding(page.repetition_level_encoding),
                encoding(page.definition_level_encoding),
                encoding(page.encoding));
    }

    private DataPage versionTwo(DataPageHeaderV2 page, byte[] body, int size) throws IOException {
        int repetitions = page.repetition_levels_byte_length;
        int levels = repetitions + page.definition_levels_byte_length;
        return DataPageV2.uncompressed(
                page.num_rows,
                page.num_nulls,
                page.num_values,
                BytesInput.from(body, 0, repetitions),
                BytesInput.from(body, repetitions, levels - repetitions),
                encoding(page.encoding),
                unpack(page.is_compressed ? codec : CompressionCodec.UNCOMPRESSED, body, levels, size - levels),
                null);
    }

    private static BytesInput unpack(CompressionCodec codec, byte[] body, int from, int size) throws IOException {
        // As a buffer, the bytes are read in place.
        return BytesInput.from(PageCodecs.unpack(codec, body, from, size));
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }
}
