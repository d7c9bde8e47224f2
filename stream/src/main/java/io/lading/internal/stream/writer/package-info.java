/** Applies change events to tables, in batches, and keeps each partition's offset with its rows. */
@NullMarked
package io.lading.internal.stream.writer;

import org.jspecify.annotations.NullMarked;
