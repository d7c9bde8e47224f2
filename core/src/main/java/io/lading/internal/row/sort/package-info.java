/** Sorts encoded rows by key in bounded memory, and keeps the temporary files. */
@NullMarked
package io.lading.internal.row.sort;

import org.jspecify.annotations.NullMarked;
