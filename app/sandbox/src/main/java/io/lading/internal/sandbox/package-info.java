/** A private MariaDB server that starts and stops on demand. */
@NullMarked
package io.lading.internal.sandbox;

import org.jspecify.annotations.NullMarked;
