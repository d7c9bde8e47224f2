/** Finds out from the ledger and the table what earlier loads have done, and clears up after them. */
@NullMarked
package io.lading.internal.load.resume;

import org.jspecify.annotations.NullMarked;
