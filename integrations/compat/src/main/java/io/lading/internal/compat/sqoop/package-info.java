/** {@code sqoop export}, as Apache Sqoop 1.4.7 takes it. */
@NullMarked
package io.lading.internal.compat.sqoop;

import org.jspecify.annotations.NullMarked;
