/** One call's input, fitted to its table and checked. Loads, plans and verifications all start here. */
@NullMarked
package io.lading.internal.load.prepare;

import org.jspecify.annotations.NullMarked;
