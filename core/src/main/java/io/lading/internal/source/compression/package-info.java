/** Unpacks compressed files and zip archives as they are read. */
@NullMarked
package io.lading.internal.source.compression;

import org.jspecify.annotations.NullMarked;
