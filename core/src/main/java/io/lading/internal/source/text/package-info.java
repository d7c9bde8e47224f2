/** Delimited text: finding out how a file is written, and cutting it into rows. */
@NullMarked
package io.lading.internal.source.text;

import org.jspecify.annotations.NullMarked;
