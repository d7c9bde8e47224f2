/** Runs the bulk loads of Scoop. */
@NullMarked
package io.lading.internal.compat.scoop;

import org.jspecify.annotations.NullMarked;
