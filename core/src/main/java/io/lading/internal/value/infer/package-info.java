/** Infers a column's type, decimal mark and day order from all of its cells. */
@NullMarked
package io.lading.internal.value.infer;

import org.jspecify.annotations.NullMarked;
