/** One codec for each column type: checks a cell against its column, and spells it for the server. */
@NullMarked
package io.lading.internal.value.codec;

import org.jspecify.annotations.NullMarked;
