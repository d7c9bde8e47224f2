package io.lading.cli.commands;

import io.lading.Bill;
import io.lading.Lading;
import io.lading.LoadJob;

/** Loads one table. A program that embeds the command line may do so in its own way. */
public interface TableLoader {
    /** As {@link Lading#tryLoad}. */
    public Bill load(Lading lading, LoadJob job);
}
