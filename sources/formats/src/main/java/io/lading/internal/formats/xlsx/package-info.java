/** Reads a sheet of an Excel workbook as a stream. */
@NullMarked
package io.lading.internal.formats.xlsx;

import org.jspecify.annotations.NullMarked;
