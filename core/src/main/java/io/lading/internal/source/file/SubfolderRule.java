package io.lading.internal.source.file;

/** What the folders within an input's folder are taken for. */
enum SubfolderRule {
    /** They are entered, and a {@code key=value} name gives a column. */
    PARTITIONS,
    /** As in Sqoop with its recursive setting: they are entered, and their names mean nothing. */
    ENTERED,
    /** As in Sqoop without it. */
    REFUSED
}
