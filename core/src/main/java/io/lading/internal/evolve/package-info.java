/** Works out how a table must grow to hold an input. */
@NullMarked
package io.lading.internal.evolve;

import org.jspecify.annotations.NullMarked;
