/** Names: which field or constant feeds which column. */
@NullMarked
package io.lading.internal.mapping;

import org.jspecify.annotations.NullMarked;
