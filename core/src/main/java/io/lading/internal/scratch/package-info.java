/** Words the failures of this machine's disks. */
@NullMarked
package io.lading.internal.scratch;

import org.jspecify.annotations.NullMarked;
