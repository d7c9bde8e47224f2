/** Puts the bill together: counts, notes, rejects and column statistics. */
@NullMarked
package io.lading.internal.load.report;

import org.jspecify.annotations.NullMarked;
