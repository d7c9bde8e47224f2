package io.lading.internal.formats.orc;

import io.lading.internal.source.typed.DecodeFailures;
import io.lading.internal.source.typed.TrimmedReader;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;

/** The provider of ORC. Finding it loads none of the format's library. */
public final class OrcFormat implements FileFormat {
    static final String TITLE = "ORC";

    @Override
    public String name() {
        return "orc";
    }

    @Override
    public RowReader open(InputFile file, ReadRequest request) {
        return TrimmedReader.ofRecords(
                DecodeFailures.explained(file, TITLE, () -> OrcReader.open(file)), request.settings());
    }
}
