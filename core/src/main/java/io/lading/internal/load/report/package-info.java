/** What a report says beyond the bill: the columns' figures, their types' reasons, and the rejects' causes. */
@NullMarked
package io.lading.internal.load.report;

import org.jspecify.annotations.NullMarked;
