/** The {@code lading} command: arguments in, a bill out. */
@NullMarked
package io.lading.cli;

import org.jspecify.annotations.NullMarked;
