/** Chooses the server: a URL with its login, or the sandbox. */
@NullMarked
package io.lading.cli.server;

import org.jspecify.annotations.NullMarked;
