/** Change events as they are read, for a sink that inspects or rewrites them before they are written. */
@NullMarked
package io.lading.stream.spi;

import org.jspecify.annotations.NullMarked;
