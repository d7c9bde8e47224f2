/** Reads and writes job files. */
@NullMarked
package io.lading.cli.jobfile;

import org.jspecify.annotations.NullMarked;
