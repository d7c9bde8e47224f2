package io.lading.spi;

/** How the folders within an input's folder are treated. */
public enum SubfolderRule {
    /** They are entered, and a {@code key=value} name gives a column. */
    PARTITIONS,
    /** They are entered, and their names mean nothing. An empty input folder has no rows. */
    ENTERED,
    /** They stop the job. An empty input folder has no rows. */
    REFUSED
}
