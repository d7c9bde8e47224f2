/** Translates a CDAP pipeline from a File source to a MariaDB or MySQL sink. */
@NullMarked
package io.lading.internal.compat.cdap;

import org.jspecify.annotations.NullMarked;
