/** Rows that a program hands over as Java values. */
@NullMarked
package io.lading.internal.source.spool;

import org.jspecify.annotations.NullMarked;
