/** Which field or constant goes to which column, and what a row does to the table. */
@NullMarked
package io.lading.internal.mapping;

import org.jspecify.annotations.NullMarked;
