package io.lading.internal.load;

import io.lading.Bill;
import io.lading.LoadJob;

/** What {@code Lading.unwrap} gives a module that adds a {@link LoadExtension} to a load. */
public interface ExtensibleLoader {
    /** As {@code Lading.tryLoad}. */
    Bill tryLoad(LoadJob job, LoadExtension extension);
}
