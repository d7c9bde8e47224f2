/** Cuts rows into chunks, and commits them in order on several connections. */
@NullMarked
package io.lading.internal.write;

import org.jspecify.annotations.NullMarked;
