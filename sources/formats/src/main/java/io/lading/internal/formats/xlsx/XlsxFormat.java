package io.lading.internal.formats.xlsx;

import io.lading.internal.source.typed.DecodeFailures;
import io.lading.internal.source.typed.TrimmedReader;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowReader;
import java.util.Collection;

/** The provider of xlsx. Finding it loads none of the format's library. */
public final class XlsxFormat implements FileFormat {
    static final String TITLE = "xlsx";

    @Override
    public String name() {
        return "xlsx";
    }

    @Override
    public RowReader open(InputFile file, ReadSettings settings, Collection<String> knownNames) {
        return TrimmedReader.ofSheet(
                DecodeFailures.explained(file, TITLE, () -> XlsxReader.open(file, settings, knownNames)), settings);
    }
}
