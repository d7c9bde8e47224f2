package io.lading.internal.formats.xlsx;

import io.lading.internal.input.Format;
import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowSource;
import io.lading.internal.job.ReadSettings;
import io.lading.internal.typed.Failures;
import io.lading.internal.typed.TrimmedSource;
import java.util.Collection;

/** The provider of xlsx. Finding it loads none of the format's library. */
public final class XlsxFormat implements Format {
    static final String TITLE = "xlsx";

    @Override
    public String name() {
        return "xlsx";
    }

    @Override
    public RowSource open(InputFile file, ReadSettings settings, Collection<String> knownNames) {
        return TrimmedSource.ofSheet(
                Failures.explained(file, TITLE, () -> XlsxSource.open(file, settings, knownNames)), settings);
    }
}
