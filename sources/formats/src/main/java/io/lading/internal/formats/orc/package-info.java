/** Reads ORC, stripe by stripe. */
@NullMarked
package io.lading.internal.formats.orc;

import org.jspecify.annotations.NullMarked;
