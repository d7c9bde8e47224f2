/**
 * What a new source of rows, a new file format or a new file store implements.
 *
 * <p>A {@link io.lading.spi.Source} is a table's whole input. It has {@link io.lading.spi.SourcePart parts}, each of
 * which opens as a {@link io.lading.spi.RowReader}, which yields {@link io.lading.spi.RowBatch batches} of rows. A
 * {@link io.lading.spi.FileFormat} reads a kind of file, and a {@link io.lading.spi.FileSystemProvider} finds files
 * under a URL scheme.
 */
@NullMarked
package io.lading.spi;

import org.jspecify.annotations.NullMarked;
