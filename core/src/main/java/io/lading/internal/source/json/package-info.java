/** Reads JSON Lines and JSON arrays as rows. */
@NullMarked
package io.lading.internal.source.json;

import org.jspecify.annotations.NullMarked;
