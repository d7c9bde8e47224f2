/** Spells typed values as cells, for every source of rows that is not text. */
@NullMarked
package io.lading.internal.source.typed;

import org.jspecify.annotations.NullMarked;
