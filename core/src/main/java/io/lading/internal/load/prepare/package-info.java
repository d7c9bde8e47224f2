/** Maps the source's fields to columns, infers types, and checks and sorts the rows. */
@NullMarked
package io.lading.internal.load.prepare;

import org.jspecify.annotations.NullMarked;
