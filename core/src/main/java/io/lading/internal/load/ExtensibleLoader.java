package io.lading.internal.load;

import io.lading.Bill;
import io.lading.LoadJob;
import io.lading.spi.Source;
import org.jspecify.annotations.Nullable;

/** What {@code Lading.unwrap} gives a module that adds a {@link LoadExtension} to a load. */
public interface ExtensibleLoader {
    /**
     * As {@code Lading.tryLoad}.
     *
     * @param source null for the files that the job names
     */
    Bill tryLoad(LoadJob job, @Nullable Source source, LoadExtension extension);
}
