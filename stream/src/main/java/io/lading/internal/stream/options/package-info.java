/** Turns options into the settings of a stream. */
@NullMarked
package io.lading.internal.stream.options;

import org.jspecify.annotations.NullMarked;
