/** The steps of {@code --convert}, which change a cell before it is checked. */
@NullMarked
package io.lading.internal.value.convert;

import org.jspecify.annotations.NullMarked;
