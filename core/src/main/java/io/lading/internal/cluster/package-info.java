/** The part of a load that runs in other JVMs: reading, checking, sorting, and writing to a work table. */
@NullMarked
package io.lading.internal.cluster;

import org.jspecify.annotations.NullMarked;
