/** Finds the rows that sync and overwrite remove, and refuses a removal that is not safe. */
@NullMarked
package io.lading.internal.load.removal;

import org.jspecify.annotations.NullMarked;
