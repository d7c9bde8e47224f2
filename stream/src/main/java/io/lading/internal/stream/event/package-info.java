/** Change events: one model for them, and the readers that turn each tool's form into it. */
@NullMarked
package io.lading.internal.stream.event;

import org.jspecify.annotations.NullMarked;
