package io.lading.internal.formats.xlsx;

import io.lading.internal.job.ReadSettings;
import io.lading.internal.source.FileFormat;
import io.lading.internal.source.InputFile;
import io.lading.internal.source.RowReader;
import io.lading.internal.source.typed.ReadFailures;
import io.lading.internal.source.typed.TrimmedReader;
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
                ReadFailures.explained(file, TITLE, () -> XlsxSource.open(file, settings, knownNames)), settings);
    }
}
