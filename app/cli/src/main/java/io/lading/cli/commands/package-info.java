/** One class for each command. Each calls the library, and prints what came of it. */
@NullMarked
package io.lading.cli.commands;

import org.jspecify.annotations.NullMarked;
