/** Reads Avro container files. */
@NullMarked
package io.lading.internal.formats.avro;

import org.jspecify.annotations.NullMarked;
