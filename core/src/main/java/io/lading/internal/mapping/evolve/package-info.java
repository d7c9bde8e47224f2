/** Works out how a table must grow to hold an input. */
@NullMarked
package io.lading.internal.mapping.evolve;

import org.jspecify.annotations.NullMarked;
