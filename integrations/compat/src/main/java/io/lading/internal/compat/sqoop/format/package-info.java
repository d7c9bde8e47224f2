/** The formats {@code sqoop} and {@code sqoop-direct}: files as {@code sqoop export} reads them. */
@NullMarked
package io.lading.internal.compat.sqoop.format;

import org.jspecify.annotations.NullMarked;
