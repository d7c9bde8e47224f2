/** Text for the terminal: bills, rows, progress and errors. */
@NullMarked
package io.lading.cli.output;

import org.jspecify.annotations.NullMarked;
