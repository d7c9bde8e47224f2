package io.lading.internal.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.lading.internal.formats.HiveWriterZone;
import io.lading.internal.source.file.ReadFailure;
import io.lading.internal.source.typed.TypedFileLimits;
import io.lading.internal.source.typed.UnreadableException;
import io.lading.spi.DateTimeText;
import io.lading.spi.InputFile;
import io.lading.spi.ValueBuffer;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** An Avro file's header and blocks. The library's own stream takes a cut-off or empty block for the file's end. */
final class AvroContainer implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final InputFile file;
    private final InputStream stream;
    private final BinaryDecoder in;
    private final Map<String, String> metadata = new HashMap<>();
    private final byte[] sync = new byte[DataFileConstants.SYNC_SIZE];
    private final ValueBuffer block = new ValueBuffer(TypedFileLimits.MAX_BLOCK_BYTES, "a block takes");
    private BinaryDecoder records = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private long recordsLeft;
    private long doneBytes;

    private AvroContainer(InputFile file) {
        this.file = file;
        stream = new ProxyInputStream(file.open()) {
            @Override
            protected void handleIOException(IOException e) {
                throw ReadFailure.of(file.name(), e);
            }
        };
        in = new DecoderFactory().configureDecoderBufferSize(BUFFER_BYTES).binaryDecoder(stream, null);
    }

    static AvroContainer open(InputFile file) throws IOException {
        AvroContainer container = new AvroContainer(file);
        try {
            container.readHeader();
            return container;
        } catch (IOException | RuntimeException e) {
            container.close();
            throw e;
        }
    }

    private void readHeader() throws IOException {
        if (!Arrays.equals(read(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
            throw new IOException("it does not start as one");
        }
        for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
            for (long i = 0; i < count; i++) {
                metadata.put(new String(read(in.readLong()), UTF_8), new String(read(in.readLong()), UTF_8));
            }
        }
        in.readFixed(sync);
    }

    Schema schema() {
        return new Schema.Parser(NameValidator.NO_VALIDATION)
                .setValidateDefaults(false)
                .parse(metadata.getOrDefault(DataFileConstants.SCHEMA, ""));
    }

    @Nullable
    HiveWriterZone writerZone() {
        return HiveWriterZone.of(metadata::get);
    }

    DateTimeText calendar() {
        return DateTimeText.of(metadata::get);
    }

    /** A decoder at the start of the next record, or null at the end. */
    @Nullable
    Decoder nextRecord() throws IOException {
        while (recordsLeft == 0) {
            if (!records.isEnd()) {
                throw new IOException("a block holds more than its records");
            }
            if (in.isEnd()) {
                return null;
            }
            readBlock();
        }
        recordsLeft--;
        return records;
    }

    private void readBlock() throws IOException {
        recordsLeft = in.readLong();
        byte[] packed = read(in.readLong());
        if (recordsLeft < 0 || !Arrays.equals(read(sync.length), sync)) {
            throw new IOException("a block does not end with the file's marker");
        }
        doneBytes += packed.length;
        block.setLength(0);
        unpack(packed);
        records = DecoderFactory.get().binaryDecoder(block.bytes(), 0, block.length(), records);
    }

    private void unpack(byte[] packed) throws IOException {
        InputStream bytes = new ByteArrayInputStream(packed);
        String codec = metadata.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
        switch (codec) {
            case DataFileConstants.NULL_CODEC -> block.write(packed);
            case DataFileConstants.SNAPPY_CODEC -> unpackSnappy(packed);
            case DataFileConstants.ZSTANDARD_CODEC -> drain(new ZstdInputStreamNoFinalizer(bytes));
            case DataFileConstants.BZIP2_CODEC -> drain(new BZip2CompressorInputStream(bytes));
            case DataFileConstants.XZ_CODEC -> drain(new XZInputStream(bytes, TypedFileLimits.MAX_BLOCK_BYTES >> 10));
            case DataFileConstants.DEFLATE_CODEC -> {
                Inflater inflater = new Inflater(true);
                try {
                    drain(new InflaterInputStream(bytes, inflater, BUFFER_BYTES));
                } finally {
                    inflater.end();
                }
            }
            default -> throw new UnreadableException("its codec is none of those that Avro defines");
        }
    }

    private void drain(InputStream unpacked) throws IOException {
        try (unpacked) {
            unpacked.transferTo(block);
        }
    }

    private void unpackSnappy(byte[] packed) throws IOException {
        int length = packed.length - Integer.BYTES;
        int size = SnappyDecompressor.getUncompressedLength(packed, 0);
        block.extend(size);
        new SnappyDecompressor().decompress(packed, 0, length, block.bytes(), 0, size);
        CRC32 checksum = new CRC32();
        checksum.update(block.bytes(), 0, size);
        if ((int) checksum.getValue() != ByteBuffer.wrap(packed).getInt(length)) {
            throw new IOException("a block fails its checksum");
        }
    }

    private byte[] read(long length) throws IOException {
        if (length < 0 || length > file.size()) {
            throw new EOFException();
        }
        TypedFileLimits.checkBytes(length, TypedFileLimits.MAX_BLOCK_BYTES, "a block takes");
        byte[] bytes = new byte[(int) length];
        in.readFixed(bytes);
        return bytes;
    }

    double fractionRead() {
        return (double) doneBytes / file.size();
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
