/** Designs a new table that holds the input and fits the server's limits. */
@NullMarked
package io.lading.internal.mapping.design;

import org.jspecify.annotations.NullMarked;
