package io.lading.internal.formats.orc;

import io.lading.internal.source.typed.RowDecoder;
import io.lading.internal.source.typed.TypedBatch;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.RecordReaderUtils;

/** Reads an ORC file's vectors, and spells them row by row. */
final class OrcDecoder implements RowDecoder {
    private static final long VECTOR_BYTES = 4 << 20;

    private final RecordReader records;
    private final VectorizedRowBatch vectors;
    private final OrcType[] columns;
    private final long totalRows;
    private int next;
    private long row;

    OrcDecoder(SingleFileSystem file, Runnable onMissingZone) throws IOException {
        try (Reader reader = file.reader()) {
            columns = OrcReader.columns(reader.getSchema()).toArray(new OrcType[0]);
            totalRows = reader.getNumberOfRows();
            long rowBytes = Math.max(1, reader.getRawDataSize() / Math.max(1, totalRows));
            vectors = reader.getSchema().createRowBatch((int)
                    Math.max(1, Math.min(VectorizedRowBatch.DEFAULT_SIZE, VECTOR_BYTES / rowBytes)));
            Reader.Options options = reader.options();
            if (reader.getFileTail().getFooter().getTypesList().stream()
                    .anyMatch(type -> type.getKind() == OrcProto.Type.Kind.TIMESTAMP)) {
                options.dataReader(new ZonedStripes(stripes(file, reader), onMissingZone));
            }
            records = reader.rows(options);
        }
    }

    private static DataReader stripes(SingleFileSystem file, Reader reader) {
        return RecordReaderUtils.createDefaultDataReader(DataReaderProperties.builder()
                .withFileSystem(file)
                .withPath(SingleFileSystem.PATH)
                .withCompression(InStream.options()
                        .withCodec(OrcCodecPool.getCodec(reader.getCompressionKind()))
                        .withBufferSize(reader.getCompressionSize()))
                .build());
    }

    @Override
    public long readRow(TypedBatch batch) throws IOException {
        while (next == vectors.size) {
            next = 0;
            if (!records.nextBatch(vectors)) {
                if (row != totalRows) {
                    throw new IOException("its stripes do not add up to its rows");
                }
                return 0;
            }
        }
        for (int i = 0; i < columns.length; i++) {
            batch.endCell(columns[i].read(vectors.cols[i], next, batch.values()));
        }
        next++;
        return ++row;
    }

    @Override
    public double fractionRead() {
        return (double) row / totalRows;
    }

    @Override
    public void close() throws IOException {
        records.close();
    }
}
