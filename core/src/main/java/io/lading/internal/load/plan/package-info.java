/** Chooses the way from the input, the table and the server. */
@NullMarked
package io.lading.internal.load.plan;

import org.jspecify.annotations.NullMarked;
