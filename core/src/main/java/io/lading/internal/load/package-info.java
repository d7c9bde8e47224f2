/** The steps of a load, in order: start at {@link io.lading.internal.load.GroupLoad}. Each step has a package below. */
@NullMarked
package io.lading.internal.load;

import org.jspecify.annotations.NullMarked;
