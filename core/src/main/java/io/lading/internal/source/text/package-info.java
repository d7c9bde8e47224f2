/**
 * Delimited and aligned text. {@code StructureDetector} settles the encoding, dialect, titles and header from a {@code
 * TextSample}. {@code TextPass} and {@code RowScanner} then cut the file into rows, and {@code TableEndFilter} takes
 * out totals and footers. An {@code AlignedTable} is rewritten as CSV first.
 */
@NullMarked
package io.lading.internal.source.text;

import org.jspecify.annotations.NullMarked;
