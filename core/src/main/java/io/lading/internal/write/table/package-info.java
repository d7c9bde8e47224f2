/** The statements that define tables: the work table, its swap, and the index that a load adds for itself. */
@NullMarked
package io.lading.internal.write.table;

import org.jspecify.annotations.NullMarked;
