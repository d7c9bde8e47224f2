/** Sorts encoded rows by key in bounded memory, with sorted runs on disk. */
@NullMarked
package io.lading.internal.row.sort;

import org.jspecify.annotations.NullMarked;
