package io.lading.internal.load;

import io.lading.LoadJob;
import io.lading.MultiTableBill;
import io.lading.MultiTableJob;
import java.util.function.Function;

/** The {@link ExtensibleLoader} for a job of several tables. */
public interface ExtensibleMultiTableLoader {
    /** As {@code MultiTableJob.load}, with an extension for each table's job. */
    MultiTableBill load(MultiTableJob job, Function<LoadJob, LoadExtension> extensions);
}
