/** Bytes to rows. */
@NullMarked
package io.lading.internal.source;

import org.jspecify.annotations.NullMarked;
