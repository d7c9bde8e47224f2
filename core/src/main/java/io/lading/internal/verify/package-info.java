/** Compares an input's rows with a table's, on the client and in bounded memory. It needs SELECT alone. */
@NullMarked
package io.lading.internal.verify;

import org.jspecify.annotations.NullMarked;
