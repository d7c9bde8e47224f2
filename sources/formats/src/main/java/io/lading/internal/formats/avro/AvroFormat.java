package io.lading.internal.formats.avro;

import io.lading.internal.input.Format;
import io.lading.internal.input.InputFile;
import io.lading.internal.input.RowSource;
import io.lading.internal.job.ReadSettings;
import io.lading.internal.typed.Failures;
import io.lading.internal.typed.TrimmedSource;
import java.util.Collection;

/** The provider of Avro. Finding it loads none of the format's library. */
public final class AvroFormat implements Format {
    static final String TITLE = "Avro";

    @Override
    public String name() {
        return "avro";
    }

    @Override
    public RowSource open(InputFile file, ReadSettings settings, Collection<String> knownNames) {
        return TrimmedSource.ofRecords(Failures.explained(file, TITLE, () -> AvroSource.open(file)), settings);
    }
}
