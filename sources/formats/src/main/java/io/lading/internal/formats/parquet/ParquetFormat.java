package io.lading.internal.formats.parquet;

import io.lading.internal.source.typed.DecodeFailures;
import io.lading.internal.source.typed.TrimmedReader;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;

/** The provider of Parquet. Finding it loads none of the format's library. */
public final class ParquetFormat implements FileFormat {
    static final String TITLE = "Parquet";

    @Override
    public String name() {
        return "parquet";
    }

    @Override
    public RowReader open(InputFile file, ReadRequest request) {
        return TrimmedReader.ofRecords(
                DecodeFailures.explained(file, TITLE, () -> ParquetReader.open(file)), request.settings());
    }
}
