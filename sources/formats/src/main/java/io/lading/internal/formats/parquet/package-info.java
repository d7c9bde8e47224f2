/** Reads Parquet, page by page. */
@NullMarked
package io.lading.internal.formats.parquet;

import org.jspecify.annotations.NullMarked;
