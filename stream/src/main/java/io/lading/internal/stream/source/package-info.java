/** Streams lines of JSON from a file, a growing file or a pipe, and knows a file again by its content. */
@NullMarked
package io.lading.internal.stream.source;

import org.jspecify.annotations.NullMarked;
