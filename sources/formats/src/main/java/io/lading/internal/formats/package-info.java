/** The readers of typed files, one to a package, and the channel that they share. */
@NullMarked
package io.lading.internal.formats;

import org.jspecify.annotations.NullMarked;
