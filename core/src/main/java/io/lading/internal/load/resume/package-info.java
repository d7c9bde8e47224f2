/** What earlier loads into a table mean for this one, and the clearing of what they left. */
@NullMarked
package io.lading.internal.load.resume;

import org.jspecify.annotations.NullMarked;
