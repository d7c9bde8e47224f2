package io.lading.internal.formats.avro;

import io.lading.internal.source.typed.DecodeFailures;
import io.lading.internal.source.typed.TrimmedReader;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;

/** The provider of Avro. Finding it loads none of the format's library. */
public final class AvroFormat implements FileFormat {
    static final String TITLE = "Avro";

    @Override
    public String name() {
        return "avro";
    }

    @Override
    public RowReader open(InputFile file, ReadRequest request) {
        return TrimmedReader.ofRecords(
                DecodeFailures.explained(file, TITLE, () -> AvroReader.open(file)), request.settings());
    }
}
