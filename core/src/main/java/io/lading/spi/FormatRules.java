package io.lading.spi;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link FileFormat} changes about a job that names it.
 *
 * @param lineTerminator ends a row, as a line break also does; null if only line breaks do
 * @param isTableExport whether a file's fields are the columns of the target table, whatever the file says. The format
 *     then opens every file itself, compressed or not. No wider table is suggested for its rejects, and no value is
 *     taken for a spreadsheet's formula.
 */
public record FormatRules(
        SubfolderRule subfolders, @Nullable String lineTerminator, boolean isTableExport) {
    /** Changes nothing. */
    public static final FormatRules DEFAULTS = new FormatRules(SubfolderRule.PARTITIONS, null, false);
}
