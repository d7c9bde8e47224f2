/** Words the failures of this machine's disks. */
@NullMarked
package io.lading.internal.disk;

import org.jspecify.annotations.NullMarked;
