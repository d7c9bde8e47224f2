/** Reads files by the rules of a Sqoop export, in which a field's meaning depends on its column. */
@NullMarked
package io.lading.internal.source.sqoop;

import org.jspecify.annotations.NullMarked;
