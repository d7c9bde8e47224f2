/** Judges foreign keys on the result of a job, before it writes. */
@NullMarked
package io.lading.internal.load.references;

import org.jspecify.annotations.NullMarked;
