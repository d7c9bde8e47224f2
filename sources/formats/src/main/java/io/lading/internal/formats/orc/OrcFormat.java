package io.lading.internal.formats.orc;

import io.lading.internal.input.Format;
import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowSource;
import io.lading.internal.job.ReadSettings;
import io.lading.internal.typed.Failures;
import io.lading.internal.typed.TrimmedSource;
import java.util.Collection;

/** The provider of ORC. Finding it loads none of the format's library. */
public final class OrcFormat implements Format {
    static final String TITLE = "ORC";

    @Override
    public String name() {
        return "orc";
    }

    @Override
    public RowSource open(InputFile file, ReadSettings settings, Collection<String> knownNames) {
        return TrimmedSource.ofRecords(Failures.explained(file, TITLE, () -> OrcSource.open(file)), settings);
    }
}
