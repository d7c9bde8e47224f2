/** Chooses how a load is written, and defines what a write strategy must do. */
@NullMarked
package io.lading.internal.load.plan;

import org.jspecify.annotations.NullMarked;
