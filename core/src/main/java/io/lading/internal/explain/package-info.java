/** What a report says beyond the bill: the columns' figures, their types' reasons, and the rejects' causes. */
@NullMarked
package io.lading.internal.explain;

import org.jspecify.annotations.NullMarked;
