/** What every step is given: the job and its resources, and the connection to the table. */
@NullMarked
package io.lading.internal.load.context;

import org.jspecify.annotations.NullMarked;
