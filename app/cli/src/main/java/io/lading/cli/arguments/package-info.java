/** Commands and their options, and the parser that reads them. */
@NullMarked
package io.lading.cli.arguments;

import org.jspecify.annotations.NullMarked;
