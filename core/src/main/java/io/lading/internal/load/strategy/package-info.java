/** The built-in write strategies: a work table, one transaction, and chunk by chunk. */
@NullMarked
package io.lading.internal.load.strategy;

import org.jspecify.annotations.NullMarked;
